"""The screen of a review, and its closing words."""

from rich.columns import Columns
from rich.console import Console, Group, RenderableType
from rich.progress_bar import ProgressBar
from rich.segment import Segment, SegmentLines
from rich.table import Table
from rich.text import Text

from llm_residue.model.finding import printable
from llm_residue.report.change import in_context
from llm_residue.report.summary import counted
from llm_residue.report.terminal import heading
from llm_residue.run.fix.review import File, Review


def screen(
    console: Console, review: Review, file: File | None, keys: dict[str, str], page: int
) -> RenderableType:
    """What is too long for the terminal comes in pages, which go round."""
    hints = [Text.assemble((key, "bold cyan"), f" {label}") for key, label in keys.items()]
    refusals = [Text(printable(str(error)), "bold yellow") for error in review.refusals[:3]]
    top = console.render_lines(Group(_progress(review), ""))
    body = console.render_lines(_body(review, file))
    bottom = console.render_lines(Group(*refusals, Columns(hints, padding=(0, 3))))
    room = max(console.height - len(top) - len(bottom) - 1, 1)
    pages = -(-len(body) // room)
    page %= pages
    more = f"Page {page + 1} of {pages}. Press space for the next." if pages > 1 else ""
    between: list[list[Segment]] = console.render_lines(Text(more, "bold", no_wrap=True) or " ")
    lines = [*top, *body[page * room :][:room], *between, *bottom]
    return SegmentLines(lines, new_lines=True)


def closing(review: Review) -> str:
    outcomes = review.outcomes
    done = ", ".join(f"{count:,} {outcome}" for outcome, count in sorted(outcomes.items()))
    left = len(review.pending)
    sentences = (
        f"Reviewed {counted(outcomes.total(), 'finding')}{done and ': '}{done}.",
        f"{left:,} {'is' if left == 1 else 'are'} left." if left else "",
    )
    return " ".join(filter(None, sentences))


def _progress(review: Review) -> Table:
    done = review.outcomes.total()
    total = done + len(review.pending)
    row = Table.grid(padding=(0, 2))
    row.add_row(f"Finding {min(done + 1, total):,} of {total:,}", ProgressBar(total, done, 30))
    return row


def _body(review: Review, file: File | None) -> RenderableType:
    if not file:
        return Text(f"Nothing is left. {closing(review)}")
    finding = file.state.pending[0]
    message = Text.assemble(heading(finding), printable(finding.message), "\n")
    return Group(message, in_context(file.source, finding))
