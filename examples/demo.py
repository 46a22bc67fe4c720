"""Run each front end on its example, and show what it catches. `make demo` runs this."""

import subprocess
import sys
import tempfile
from pathlib import Path

EXAMPLES = Path(__file__).parent


def is_stopped(folder: str, command: str, *output: str) -> bool:
    print(f"\n$ {command}", flush=True)
    program, *arguments = command.split()
    installed = Path(sys.executable).with_name(program)
    run = subprocess.run([installed, *arguments, *output], cwd=EXAMPLES / folder, check=False)
    print(f"(exit status {run.returncode})")
    return run.returncode == 1


def main() -> int:
    with tempfile.TemporaryDirectory() as built:
        stopped = [
            is_stopped("mkdocs-site", "mkdocs build --strict", "-d", f"{built}/mkdocs"),
            is_stopped("sphinx-site", "sphinx-build -W -q .", f"{built}/sphinx"),
            is_stopped(".", "nbresidue notebook.ipynb"),
        ]
    print(f"\n{sum(stopped)} of {len(stopped)} examples were stopped for their residue.")
    return int(not all(stopped))


if __name__ == "__main__":
    sys.exit(main())
