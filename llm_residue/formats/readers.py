"""Pick the reader for a format. Each parser is imported only when a file needs it."""

from llm_residue.formats.document import Document


def read_document(text: str, format: str, is_cell: bool = False) -> Document:
    if format.startswith("code:"):
        from llm_residue.formats.code import read_comments

        return read_comments(text, format.removeprefix("code:"))
    if format == "rst":
        from llm_residue.formats.rst import read_rst

        return read_rst(text)
    if format == "html":
        from llm_residue.formats.html import read_html

        return read_html(text)
    from llm_residue.formats.markdown import read_markdown

    return read_markdown(text, format, is_cell)
