"""Which files are read, and by which format."""

import os
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from llm_residue.formats.document import Document

# Each format's module, its subclass of Document, and its suffixes.
_FORMATS = {
    "markdown": ("markdown", "Markdown", ".md .markdown"),
    "mdx": ("markdown", "Mdx", ".mdx"),
    "quarto": ("markdown", "Quarto", ".qmd .rmd"),
    "rst": ("rst", "Rst", ".rst"),
    "html": ("html", "Html", ".html .htm"),
    "docstring": ("docstring", "Docstring", ""),
    "value": ("docstring", "Value", ""),
    "code": ("code", "Program", ""),  # named `code:LEXER`
}
PAGES = {suffix: name for name, row in _FORMATS.items() for suffix in row[2].split()}
PAGES[".ipynb"] = "notebook"  # holds a passage of another format in each cell
MARKDOWN_FORMATS = ("markdown", "mdx", "quarto")
BREAKS = {"markdown": "\n\n<!-- -->\n\n", "rst": "\n\n..\n\n"}  # a comment ends every open block

# Pygments guesses wrongly for some suffixes (.pl, .r) and not at all for others, so name them all.
_LEXERS = {
    "bash": ".sh .bash .zsh",
    "c": ".c .h",
    "cpp": ".cpp .hpp .cc .hh .cxx",
    "csharp": ".cs",
    "css": ".css",
    "dart": ".dart",
    "docker": "dockerfile",
    "go": ".go",
    "groovy": ".groovy",
    "java": ".java",
    "javascript": ".js .mjs .cjs",
    "jsx": ".jsx",
    "julia": ".jl",
    "kotlin": ".kt .kts",
    "lua": ".lua",
    "make": "makefile .mk",
    "perl": ".pl",
    "php": ".php",
    "pot": ".po",
    "powershell": ".ps1",
    "python": ".py .pyi",
    "r": ".r",
    "ruby": ".rb",
    "rust": ".rs",
    "scala": ".scala",
    "scss": ".scss",
    "sh": "justfile .justfile .just",
    "sql": ".sql",
    "swift": ".swift",
    "terraform": ".tf",
    "toml": ".toml",
    "tsx": ".tsx",
    "typescript": ".ts .mts .cts",
    "yaml": ".yml .yaml",
}
SOURCE_FILES = {name: f"code:{lexer}" for lexer, names in _LEXERS.items() for name in names.split()}
_BY_NAME = PAGES | SOURCE_FILES
CATALOG = "code:pot"  # only what it embeds is checked
# What the `formats` setting can name.
NAMED = {name: name for name in PAGES.values()} | {name: f"code:{name}" for name in _LEXERS}
PUBLISHED_RAW = {
    "text/restructuredtext": "rst",
    "text/x-rst": "rst",
    "text/markdown": "markdown",
    "text/html": "html",
}
_MAGICS = {"markdown": "markdown", "md": "markdown", "html": "html", "js": "code:javascript"}


def format_of(name: str) -> str | None:
    """A page format, `code:LEXER` for a source file, or None for a file that we do not read."""
    stem, suffix = os.path.splitext(name.lower())
    return _BY_NAME.get(suffix or stem)


def code_format(language: str, lexer: str = "") -> str:
    """For a kernel's language. Its `lexer` counts where we do not know the name."""
    name = (language if language.lower() in _LEXERS or not lexer else lexer).lower()
    return "code:python" if name.rstrip("23") in ("python", "ipython") else f"code:{name}"


def magic_format(magic: str) -> str | None:
    """For the rest of a cell that starts with `%%sql` or the like, unless that is Python."""
    name = magic.lstrip("%").lower()
    return _MAGICS.get(name) or (f"code:{name}" if name in _LEXERS and name != "python" else None)


def page_format(name: str) -> str:
    """For text that a model wrote: it writes Markdown, whatever the file is called."""
    return PAGES.get(os.path.splitext(name.lower())[1], "markdown")


def excerpt_format(name: str, text: str) -> str | None:
    """For a piece of the file `name`. Of a notebook, a piece that is not JSON is one cell."""
    format = format_of(name)
    return "markdown" if format == "notebook" and not text.lstrip().startswith("{") else format


def format_in_editor(name: str, language: str) -> str | None:
    """An editor's language counts for a text with no name, and for one that stands for cells."""
    by_name = format_of(name)
    language = {"restructuredtext": "rst"}.get(language, language)
    page = language if language in PAGES.values() else None
    if by_name == "notebook" and language not in ("", "json", "jsonc", "jupyter", "ipynb"):
        return page or f"code:{language}"
    return by_name or (None if "." in name else page)


def is_program(format: str | None) -> bool:
    """Whether only the comments are prose."""
    return format is not None and format.startswith("code:")


def has_cells(format: str | None) -> bool:
    return format == "notebook"


def read_document(text: str, format: str, is_cell: bool = False) -> "Document":
    """Each parser is imported only when a file needs it."""
    module, name, _ = _FORMATS[format.partition(":")[0]]
    reader: type[Document] = getattr(import_module(f"{__package__}.{module}"), name)
    return reader(text, format, is_cell)
