"""Run the real command on files that training never saw: `python -m training.measure CLONES`."""

import argparse
import json
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from llm_residue.formats.outline import Outline
from llm_residue.formats.source import Passage
from llm_residue.formats.table import format_of
from training.corpus import Clones, Label, by_file, labels, owner_of, repositories, unseen_owners

COMMAND = [sys.executable, "-m", "llm_residue", "check", "--format", "json", "--thorough"]
Findings = dict[str, list[dict[str, Any]]]  # by path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, help="a folder for the repositories, as OWNER+NAME")
    clones = Clones(parser.parse_args().clones)
    measure_labels(clones)
    measure_alarms(clones)


def measure_labels(clones: Clones) -> None:
    """A paragraph is flagged when a finding starts on one of its lines."""
    unseen = unseen_owners()
    chosen = by_file(label for label in labels() if owner_of(label.repository) in unseen)
    texts, labelled = {}, {}
    for name, files in chosen.items():
        for (commit, path), text in zip(files, clones.texts(name, list(files)), strict=True):
            texts[key := f"{name}/{commit}/{path}"] = text
            labelled[key] = files[commit, path]
    findings = _check(texts)
    groups: dict[tuple[str, ...], list[set[str]]] = defaultdict(list)
    for path, own in labelled.items():
        for label in own:
            lines = _lines(label, texts[path])
            levels = {found["severity"] for found in findings[path] if found["line"] in lines}
            for group in _groups(label):
                groups[group].append(levels)
    print(f"{len(unseen)} unseen owners. Paragraphs, flagged by default, and with --thorough:")
    for group, flagged in sorted(groups.items()):
        sure, any_level = sum("error" in levels for levels in flagged), sum(map(bool, flagged))
        print(f"{' '.join(group):50} {len(flagged):5} {sure:5} {any_level:5}")


def measure_alarms(clones: Clones) -> None:
    texts = {}
    for repository in repositories():
        if repository.role == "held":
            files = [(repository.commit, path) for path in clones.pages(repository)]
            for (_, path), text in zip(files, clones.texts(repository.name, files), strict=True):
                texts[f"{repository.name}/{path}"] = text
    found = [finding for own in _check(texts).values() for finding in own]
    errors = [finding for finding in found if finding["severity"] == "error"]
    print(
        f"{len(texts):,} well-kept files: {len(errors)} findings, {len(found) - len(errors)} notes"
    )
    for finding in errors:
        print(f"{finding['path']}:{finding['line']}: {finding['message']}")


def _groups(label: Label) -> Iterable[tuple[str, ...]]:
    if label.label == "residue":
        details = "all", f"language {label.language}", f"kind {label.kind}"
        return [("residue", label.sample, detail) for detail in details]
    return [("clean", label.sample, "prose" if label.kind == "reader-prose" else "look-alike")]


def _lines(label: Label, text: str) -> range:
    line = int(label.line)
    passage = Passage(text, format_of(label.path) or "markdown")
    piece = Outline(text, passage.format).at(passage.line_starts[line - 1])
    return range(line, (passage.position(piece.end)[0] if piece else line) + 1)


def _check(texts: dict[str, str]) -> Findings:
    with TemporaryDirectory() as folder:
        for name, text in texts.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        report = subprocess.run(COMMAND, cwd=folder, stdout=subprocess.PIPE, check=False).stdout
    findings: Findings = defaultdict(list)
    for finding in json.loads(report)["findings"]:
        if finding["rule"] == "chat-phrase":
            findings[finding["path"]].append(finding)
    return findings


if __name__ == "__main__":
    main()
