"""What a format makes of a text: blocks in their containers, zones, and links."""

from collections.abc import Callable, Iterable, Iterator
from typing import Literal, NamedTuple

Zone = Literal[
    "prose",
    "comment",  # the text of a comment in source code
    "code",
    "fence",  # the opening or closing line of a fenced block
    "hidden",  # a comment in a page
    "metadata",  # front matter
]
Role = Literal[
    "paragraph",
    "heading",
    "term",  # names what follows: a definition term, a summary, an admonition's title
    "cell",
    "control",  # a button or a form label
    "target",  # a link definition
    "rule",
    "marker",  # opens or closes a container
    "comment",
    "code",
    "hidden",
    "metadata",
]
# A box is an admonition, a tab, a directive, a definition or a footnote.
ContainerRole = Literal["list", "item", "quote", "table", "row", "box"]


class Region(NamedTuple):
    """A stretch of a block that lies in one zone."""

    start: int
    end: int
    zone: Zone


class Container:
    """Holds blocks. Two are the same only if they are the same object."""

    def __init__(
        self, role: ContainerRole, parent: "Container | None", is_opaque: bool = False
    ) -> None:
        self.role = role
        self.parent = parent
        self.roles: set[ContainerRole] = {role, *(parent.roles if parent else ())}
        # In a directive that we do not know, the text may be in any markup.
        self.is_opaque: bool = is_opaque or (parent is not None and parent.is_opaque)


class Block(NamedTuple):
    role: Role
    start: int
    end: int
    parent: Container | None = None
    inline: Callable[[str], Iterable[Region]] | None = None  # run only when someone asks
    level: int = 0  # of a heading, from 1
    header: str = ""  # of a cell's column
    language: str = ""  # of a code block
    info: str = ""  # all that follows a code block's opening fence
    rigid: bool = False  # the layout depends on the width of the text

    @property
    def is_title(self) -> bool:
        return self.level == 1

    @property
    def quoted(self) -> bool:
        return self.parent is not None and "quote" in self.parent.roles

    @property
    def listed(self) -> bool:
        return self.parent is not None and "item" in self.parent.roles

    @property
    def is_opaque(self) -> bool:
        return self.parent is not None and self.parent.is_opaque

    def containers(self) -> Iterator[Container]:
        """The nearest first."""
        container = self.parent
        while container:
            yield container
            container = container.parent


class Link(NamedTuple):
    """An address, whole. A bare one has nothing round it that says where it ends."""

    start: int
    end: int
    url: str  # with entities and escapes decoded
    is_bare: bool
    anchor: int  # the same for a target and for a label that repeats it
