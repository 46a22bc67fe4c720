"""mkdocs-monorepo builds from a temporary copy of each site's docs folder."""

from pathlib import Path
from typing import Any

from mkdocs.config.defaults import MkDocsConfig

from llm_residue.site.build import host_part

_HOST = "mkdocs-monorepo"


def authored(path: Path, config: MkDocsConfig) -> Path:
    """Where a path in the copy leads in the repository. Any other path stays as it is."""
    root = _root_docs(config)
    if not root or not path.is_relative_to(config.docs_dir):
        return path
    inside = path.relative_to(config.docs_dir)
    originals = (
        Path(site["docs_dir"], inside.relative_to(alias))
        for alias, site in reversed(_sites(config).items())  # a later copy overwrites
        if inside.is_relative_to(alias)
    )
    return next(filter(Path.exists, originals), Path(root, inside))


def sub_configs(config: MkDocsConfig) -> list[Path]:
    """Each holds its own site's nav."""
    return [Path(site["yaml_file"]) for site in _sites(config).values()]


def _root_docs(config: MkDocsConfig) -> str | None:
    """None too if the plugin has nothing to do."""
    plugin = config.plugins.get("monorepo")
    return host_part(plugin, "originalDocsDir", _HOST) if plugin else None


def _sites(config: MkDocsConfig) -> dict[str, Any]:
    return host_part(config.plugins["monorepo"], "aliases", _HOST) if _root_docs(config) else {}
