"""Which files are read, and as what."""

import os

MARKDOWN = ("markdown", "mdx", "quarto")
PAGES = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".mdx": "mdx",
    ".qmd": "quarto",
    ".rst": "rst",
    ".html": "html",
    ".htm": "html",
    ".ipynb": "notebook",
}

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
_FORMATS = PAGES | SOURCE_FILES


def format_of(name: str) -> str | None:
    """A page format, `code:LEXER` for a source file, or None for a file that we do not read."""
    stem, suffix = os.path.splitext(name.lower())
    return _FORMATS.get(suffix or stem)
