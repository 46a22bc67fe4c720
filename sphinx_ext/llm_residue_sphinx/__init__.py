"""The Sphinx extension: `extensions = ["llm_residue_sphinx"]`."""

from sphinx.application import Sphinx
from sphinx.util.typing import ExtensionMetadata

from llm_residue_sphinx.extension import Extension


def setup(app: Sphinx) -> ExtensionMetadata:
    app.add_config_value("llm_residue", {}, "", dict)
    Extension().connect(app)
    # No `env_version`: Sphinx would publish it in the search index.
    return {"parallel_read_safe": True, "parallel_write_safe": True}
