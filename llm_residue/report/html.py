"""One self-contained page. It runs no script and loads nothing."""

from collections import Counter
from collections.abc import Iterator, Mapping
from html import escape
from importlib.resources import files
from itertools import groupby
from string import Template

from llm_residue.model.finding import Finding, printable
from llm_residue.model.paths import display_path
from llm_residue.report.excerpt import excerpt
from llm_residue.report.summary import closing, counted, remarks, write_remarks
from llm_residue.run.decide import Decision
from llm_residue.run.tally import Result

_HEADINGS = {"error": "Could not be read or written", "note": "Notices"}


def write(result: Result, decision: Decision) -> None:
    if result.errors:
        status = "Incomplete"
    else:
        status = "Failed" if decision.failed else "Would fail" if decision.would_fail else "Passed"
    page = Template(files(__package__).joinpath("page.html").read_text(encoding="utf-8"))
    print(
        page.substitute(
            verdict=status,
            tone="good" if status == "Passed" else "error",
            closing=_text(closing(result, decision)),
            body="\n".join(_body(result)),
        )
    )
    write_remarks(result)


def _body(result: Result) -> Iterator[str]:
    for severity, group in groupby(remarks(result), key=lambda pair: pair[0]):
        yield f"<section><h2>{_HEADINGS[severity]}</h2>"
        yield from (f'<article class="{severity}">{_text(str(r))}</article>' for _, r in group)
        yield "</section>"
    if not result.findings:
        return
    by_file: dict[str, list[Finding]] = {}
    for finding in result.findings:
        by_file.setdefault(display_path(finding.path), []).append(finding)
    anchors = {path: f"file-{number}" for number, path in enumerate(by_file, 1)}
    yield '<div class="counts">'
    yield _table("Rule", Counter(finding.rule for finding in result.findings), {})
    yield _table("Vendor", Counter(f.vendor or "Not known" for f in result.findings), {})
    yield _table("File", Counter({path: len(found) for path, found in by_file.items()}), anchors)
    yield "</div>"
    for path, found in by_file.items():
        count = counted(len(found), "finding")
        yield f'<section id="{anchors[path]}"><h2>{_text(path)} <small>{count}</small></h2>'
        yield from map(_finding, found)
        yield "</section>"


def _table(title: str, counts: Counter[str], anchors: Mapping[str, str]) -> str:
    rows = [f"<tr><th>{title}</th><th>Findings</th></tr>"]
    for name, count in counts.most_common():
        label = f'<a href="#{anchors[name]}">{_text(name)}</a>' if anchors else _text(name)
        rows.append(f"<tr><td>{label}</td><td>{count:,}</td></tr>")
    return f"<div><table>{''.join(rows)}</table></div>"


def _finding(finding: Finding) -> str:
    before, match, after = map(escape, excerpt(finding))
    cell = f"cell {finding.cell}, " if finding.cell else ""
    fixable = ' <span class="tag good">fixable</span>' if finding.fixable else ""
    return (
        f'<article class="{finding.severity}"><header><b>{_text(finding.rule)}</b> '
        f'<span class="tag">{finding.severity}</span>{fixable} '
        f"<small>{cell}line {finding.line}, column {finding.column}</small></header>"
        f"<p>{_text(finding.message)}</p><pre>{before}<mark>{match}</mark>{after}</pre></article>"
    )


def _text(text: str) -> str:
    return escape(printable(text))
