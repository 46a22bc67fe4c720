"""Print the benchmark tables for a folder of docs. The peers need `vale` and `rg` on the path."""

import argparse
import tempfile
from pathlib import Path

import builds
import editor
import features
import peers
import scaling


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("docs", type=Path)
    parser.add_argument("--rst", type=Path, help="a smaller folder for reST, where Vale is slow")
    parser.add_argument(
        "--only", choices=("peers", "builds", "scaling", "largest", "features", "editor")
    )
    arguments = parser.parse_args()
    docs = arguments.docs.absolute()
    with tempfile.TemporaryDirectory() as folder:
        if arguments.only in (None, "peers"):
            peers.measure(docs, arguments.rst or docs, Path(folder))
        if arguments.only in (None, "builds"):
            builds.measure(docs, Path(folder))
        if arguments.only in (None, "scaling"):
            scaling.measure(docs, Path(folder))
        if arguments.only in (None, "largest"):
            scaling.measure_largest(Path(folder))
        if arguments.only in (None, "features"):
            features.measure(docs, Path(folder))
        if arguments.only in (None, "editor"):
            editor.measure(docs, Path(folder))


if __name__ == "__main__":
    main()
