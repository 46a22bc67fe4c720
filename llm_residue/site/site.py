"""A site's settings, and the published text that stands in its configuration."""

from collections.abc import Iterator, Mapping
from pathlib import Path

from llm_residue.formats.source import Source
from llm_residue.model.errors import SettingsError
from llm_residue.model.settings import Settings
from llm_residue.run.settings.load import load_settings


def site_settings(config_file: Path, options: object, url_option: str, url: str | None) -> Settings:
    """The settings nearest to the host's config file, under the options written in it."""
    settings = load_settings(config_file.parent)
    if options:
        from llm_residue.run.settings.parse import override

        settings = override(settings, options, config_file)
    if settings.check_own_links and not url:
        raise SettingsError(f"check_own_links needs {url_option} to be set.", config_file)
    return settings


def values_as_page(values: object, path: Path) -> Source:
    """Titles, descriptions and links from nested settings, each as a paragraph."""
    return Source("\n".join(f"<p>{text}</p>" for text in _strings(values)), path, "html")


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value.replace("\0", "")
    elif isinstance(value, Mapping):
        yield from _strings(list(value.items()))
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _strings(item)
