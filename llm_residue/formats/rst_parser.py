"""docutils' block parser, made to list what it meets and to run no directive.

No directive runs, so `include` and `raw` never reach another file or a URL, and Sphinx's own
directives need no definition. Nothing global changes, so this is safe inside a Sphinx build.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, languages, states
from docutils.statemachine import StringList

from llm_residue.formats.directives import holds_code, is_opaque
from llm_residue.model.block import Role
from llm_residue.model.errors import FileError
from llm_residue.model.regex import regex

_OPTION = regex(r":[\w-]+:( |$)")
_BODY_FOLLOWS_NAME = {
    *("attention", "caution", "danger", "error", "hint", "important", "note", "tip", "warning"),
    *("seealso", "todo", "replace"),
}
_LONGEST_REMEMBERED = 10_000  # characters
_IDLE_MACHINES: list[Any] = []


class Piece(NamedTuple):
    """One block's lines, without their indent or markers."""

    role: Role
    line: int  # from 0
    lines: list[str]
    parent: nodes.Element  # tells which lists, quotes and tables it stands in
    language: str = ""


def parse_pieces(text: str, on_fault: Callable[[object], None]) -> list[Piece]:
    pieces, faults = (_remembered if len(text) <= _LONGEST_REMEMBERED else _parsed)(text)
    for fault in faults:
        on_fault(fault)
    return pieces


def _parsed(text: str) -> tuple[list[Piece], list[object]]:
    lines = [line.expandtabs().rstrip() for line in text.split("\n")]
    faults: list[object] = []
    memo = _memo(faults.append)
    try:
        _run(StringList(lines, ""), 0, memo, memo.document)
    except RecursionError as error:
        raise FileError("is nested more deeply than docutils can read.") from error
    return memo.pieces, faults


# After a keystroke or a fix, all but one of a page's parts are the same as before.
_remembered = lru_cache(maxsize=256)(_parsed)


def parse_inline(text: str, on_fault: Callable[[object], None]) -> list[Any]:
    memo = _memo(on_fault)
    found: list[Any] = _inliner().parse(text, 0, memo, memo.document)[0]
    return found


@cache
def _inliner() -> Any:
    inliner: Any = states.Inliner()
    inliner.init_customizations(_settings())
    inliner.implicit_dispatch = []  # a bare address stays text
    inliner.interpreted = lambda source, text, role, line: ([nodes.inline(source, source)], [])
    return inliner


def _memo(on_fault: Callable[[object], None]) -> Any:
    document = utils.new_document("", _settings())
    document.reporter.attach_observer(on_fault)
    return SimpleNamespace(
        document=document,
        reporter=document.reporter,
        language=languages.get_language("en"),
        inliner=SimpleNamespace(adjust_uri=str),
        section_bubble_up_kludge=False,  # read by docutils before 0.22
        pieces=[],
    )


def _run(lines: StringList, offset: int, memo: Any, parent: nodes.Element) -> int:
    """Making a state machine costs more than reading a paragraph, so they are used again."""
    try:
        machine = _IDLE_MACHINES.pop()
    except IndexError:
        machine = states.NestedStateMachine(_STATES, "Body")
    machine.run(lines, offset, memo, parent, match_titles=True)
    end: int = machine.abs_line_offset()
    _IDLE_MACHINES.append(machine)
    return end


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = 5
    return settings


class _Listing:
    """Overrides for each of docutils' states. `self` is such a state, which has no types."""

    def __init__(self: Any, machine: Any, debug: bool = False) -> None:
        super().__init__(machine, debug)  # type: ignore[call-arg]
        self.nested_sm_kwargs = {"state_classes": _STATES, "initial_state": "Body"}

    def note(self: Any, role: Role, lineno: int, lines: list[str], language: str = "") -> None:
        line = self.state_machine.get_source_and_line(lineno)[1]
        if line:
            self.memo.pieces.append(Piece(role, line - 1, lines, self.parent, language))

    def nested_parse(self: Any, block: Any, input_offset: int, node: Any, **options: Any) -> int:
        if options.get("state_machine_kwargs"):  # a quoted literal block has its own state
            return super().nested_parse(block, input_offset, node, **options)  # type: ignore[misc,no-any-return]
        if node.parent is None:
            node.parent = self.parent
        return _run(block, input_offset, self.memo, node)

    def inline_text(self: Any, text: str, lineno: int) -> tuple[list[Any], list[Any]]:
        self.note("paragraph", lineno, text.split("\n"))
        return [nodes.Text(text)], []

    def paragraph(self: Any, lines: list[str], lineno: int) -> tuple[list[Any], bool]:
        self.note("paragraph", lineno, list(lines))
        return [], lines[-1].endswith("::")

    def section(self: Any, title: str, source: str, style: Any, lineno: int, _: Any) -> None:
        self.note("heading", lineno, [title, source.rpartition("\n")[2]])

    def term(self: Any, lines: list[str], lineno: int) -> tuple[list[Any], list[Any]]:
        self.note("term", lineno, lines)
        return [], []

    def blank(self: Any, match: Any, context: Any, next_state: str) -> Any:
        if type(self).__name__ == "Line" and len(context[0].strip()) >= 4:
            self.note("rule", self.state_machine.abs_line_number() - 1, context[:1])
        return super().blank(match, context, next_state)  # type: ignore[misc]

    def literal_block(self: Any) -> list[Any]:
        lineno = self.state_machine.abs_line_number()
        for node in super().literal_block():  # type: ignore[misc]
            if isinstance(node, nodes.literal_block):
                lines = self.state_machine.input_lines
                first = lineno - 1 - self.state_machine.input_offset
                blank = next(n for n in range(len(lines) - first) if lines[first + n])
                self.note("code", lineno + blank, node.rawsource.split("\n"))
        return []

    def doctest(self: Any, match: Any, context: Any, next_state: str) -> Any:
        lineno = self.state_machine.abs_line_number()
        self.note("code", lineno, list(self.state_machine.get_text_block()), "pycon")
        return [], next_state, []

    def comment(self: Any, match: Any) -> tuple[list[Any], bool]:
        if match.string.strip() == ".." and self.state_machine.is_next_line_blank():
            return [], True
        return self.note_construct("hidden", match)  # type: ignore[no-any-return]

    def hyperlink_target(self: Any, match: Any) -> tuple[list[Any], bool]:
        return self.note_construct("target", match, until_blank=True)  # type: ignore[no-any-return]

    def substitution_def(self: Any, match: Any) -> tuple[list[Any], bool]:
        return self.note_construct("target", match)  # type: ignore[no-any-return]

    def note_construct(self: Any, role: Role, match: Any, **options: bool) -> Any:
        lineno = self.state_machine.abs_line_number()
        block, _, _, blank_finish = self.state_machine.get_first_known_indented(
            match.end(), strip_top=False, **options
        )
        self.note(role, lineno, [match.string, *block[1:]])
        return [], blank_finish

    def directive(self: Any, match: Any, **_: Any) -> tuple[list[Any], bool]:
        name = match[1].lower()
        lineno = self.state_machine.abs_line_number()
        block, _indent, offset, blank_finish = self.state_machine.get_first_known_indented(
            match.end(), strip_top=False
        )
        argument = block[0].strip()
        body = 1
        outer, self.parent = self.parent, nodes.container(is_opaque=is_opaque(name))
        self.parent.parent = outer
        if argument and name in _BODY_FOLLOWS_NAME:
            body = 0
        else:
            self.note("term" if name == "admonition" else "marker", lineno, [match.string])
        if holds_code(name):
            if len(block) > 1 and _OPTION.match(block[1]):
                body = next((i for i in range(1, len(block)) if not block[i]), len(block))
            language = f"raw-{argument}" if name == "raw" else argument
            self.note("code", lineno + body, list(block[body:]), language)
        elif len(block) > body:
            self.nested_parse(block[body:], offset + body, self.parent)
        self.parent = outer
        return [], blank_finish


def _listing_state(state: Any) -> type:
    members: dict[str, Any] = {}
    if hasattr(state, "explicit"):
        # docutils holds these functions in a table, where overriding does not reach them.
        constructs = [
            (getattr(_Listing, method.__name__, method), pattern)
            for method, pattern in state.explicit.constructs
        ]
        members["explicit"] = SimpleNamespace(**{**vars(state.explicit), "constructs": constructs})
    # These states end their list at any other construct, through methods that we must leave be.
    is_special = issubclass(state, states.SpecializedBody | states.SpecializedText)
    if is_special and state is not states.Line:  # a transition ends no list
        members |= {
            name: getattr(state, name) for name in ("doctest", "blank") if hasattr(state, name)
        }
    return type(state.__name__, (_Listing, state), members)


def _check_overrides() -> None:
    """A method that docutils has renamed would run in place of ours, and its text go unread."""
    for name in vars(_Listing).keys() - {"note", "note_construct"}:
        if not name.startswith("_") and not any(hasattr(s, name) for s in states.state_classes):
            raise ImportError(f"this docutils has no parser method {name}. Upgrade llm-residue.")


_check_overrides()
_STATES = [_listing_state(state) for state in states.state_classes]
