"""The files that Sphinx publishes beside its documents, and the cleaning of all that it wrote."""

import glob
from collections.abc import Iterator
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util.matching import get_matching_files

from llm_residue.site.build import Output, files_under, host_part
from llm_residue.site.published import file_origins
from llm_residue_sphinx.generated import Gallery


def templates_and_copies(app: Sphinx) -> Iterator[Path]:
    config = app.config
    # A theme that is installed has an absolute path, and is not the project's own.
    themes = (Path(folder, config.html_theme) for folder in config.html_theme_path)
    own = [*config.templates_path, *(theme for theme in themes if not theme.is_absolute())]
    for folder in own:
        yield from files_under(_from_conf(app, folder))
    for entry in (*config.html_extra_path, *config.html_static_path):
        yield from (source for source, _ in _copied(app, entry))


def clean_sources(app: Sphinx, output: Output) -> None:
    folder, gallery = Path(app.outdir, "_sources"), Gallery(app)
    for copy in files_under(folder):
        page = Path(app.srcdir, str(copy.relative_to(folder)).removesuffix(".txt"))
        if examples := file_origins(gallery.sources_of(page), "rst"):
            output.clean_joined(copy, (origin.file for origin in examples))
        output.clean([copy], "rst")


def clean_rest(app: Sphinx, output: Output, started: float) -> None:
    """The output folder may hold files of the user's too, and even the sources."""
    out = Path(app.outdir)
    copies = {*files_under(out / "_downloads"), *files_under(out / "_static")}
    for entry in app.config.html_extra_path if app.builder.format == "html" else ():
        extra = (out / name for _, name in _copied(app, entry))
        copies.update(copy for copy in extra if copy.resolve().is_relative_to(out))
    joined = _clean_llms_full(app, output)
    if any(Path(folder).is_relative_to(out) for folder in (app.srcdir, app.confdir or app.srcdir)):
        others = {*joined, *_pages(app)}
    else:
        others = {file for file in files_under(out) if not file.is_relative_to(out / "_sources")}
    # An incremental build leaves most files as they were, and a copy keeps its source's mtime.
    copies |= {file for file in others if file.is_file() and _changed_at(file) >= started}
    output.clean(sorted(copies))
    output.clean(sorted(others - copies), write=False)


def _clean_llms_full(app: Sphinx, output: Output) -> list[Path]:
    """sphinx-llms-txt joins `_sources`, but reads included files and code from the project."""
    if "sphinx_llms_txt" not in app.extensions:
        return []
    name, patterns = (
        host_part(app.config, f"llms_txt_{option}", "sphinx-llms-txt")
        for option in ("full_filename", "code_files")
    )
    file = Path(app.outdir, name)
    if not file.is_file():
        return []
    parts = [part for needed in app.env.dependencies.values() for part in needed]
    for pattern in patterns:
        parts += glob.glob(pattern.removeprefix("+:"), root_dir=app.srcdir, recursive=True)
    origins = file_origins((Path(app.srcdir, part) for part in parts), "rst")
    output.clean_joined(file, (origin.file for origin in origins))
    return [file]


def _pages(app: Sphinx) -> Iterator[Path]:
    """With the notebook that nbsphinx puts beside a page."""
    if app.builder.format == "html":
        page_of = host_part(app.builder, "get_outfilename", "Sphinx")
        for name in (*app.env.found_docs, *app.config.html_additional_pages, "genindex", "search"):
            yield Path(page_of(name))
            if "nbsphinx" in app.extensions:
                yield Path(app.outdir, f"{name}.ipynb")


def _copied(app: Sphinx, entry: str) -> Iterator[tuple[Path, str]]:
    """Each file that Sphinx copies for an entry of `html_extra_path`, and the name of its copy."""
    path = _from_conf(app, entry)
    if path.is_file():
        yield path, path.name
    for name in get_matching_files(path, exclude_patterns=app.config.exclude_patterns):
        yield path / name, name


def _from_conf(app: Sphinx, path: str | Path) -> Path:
    return Path(app.confdir or app.srcdir, path).resolve()


def _changed_at(file: Path) -> float:
    status = file.stat()
    return max(status.st_mtime, status.st_ctime)
