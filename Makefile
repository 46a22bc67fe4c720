PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
LOWEST := $(CURDIR)/.venv/lowest
export PATH := $(BIN):$(PATH)
export NO_MKDOCS_2_WARNING := 1

.PHONY: demo test lowest lint docs

demo: .venv/.demo
	$(BIN)/python examples/demo.py

test: .venv/.dev
	$(BIN)/pytest -q -n auto

lowest: .venv/lowest/.ready
	$(LOWEST)/bin/pytest -q -n auto $(addprefix tests/,formats rules run report commands draft old_stacks)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.dev
	$(BIN)/mkdocs build --strict

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/.demo: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q -e ".[mkdocs,sphinx]"
	touch $@

.venv/.dev: pyproject.toml requirements-dev.txt | .venv/pyvenv.cfg
	$(BIN)/python -m pip install -q -r requirements-dev.txt
	touch $@

.venv/lowest/.ready: requirements-lowest.txt .venv/.dev
	$(BIN)/uv venv -q --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip compile -q --python $(LOWEST) --resolution lowest-direct --no-deps --only-binary :all: \
		$(addprefix --extra=,mkdocs sphinx griffe lsp) pyproject.toml > $(LOWEST)/pins.txt
	$(BIN)/uv pip install -q --python $(LOWEST) -c $(LOWEST)/pins.txt -r requirements-lowest.txt
	touch $@
