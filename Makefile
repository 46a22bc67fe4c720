PYTHON ?= python3
BIN := $(CURDIR)/.venv/bin
export PATH := $(BIN):$(PATH)
export NO_MKDOCS_2_WARNING := 1

.PHONY: demo test lint docs

demo: .venv/.demo
	$(BIN)/python examples/demo.py

test: .venv/.dev
	$(BIN)/pytest -q -n auto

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
