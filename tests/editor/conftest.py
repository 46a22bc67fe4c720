import asyncio
import re
import sys

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient


class Editor:
    """pygls's client on a real server process, with one text open at a time."""

    def __init__(self, folder, capabilities):
        self.folder = folder
        self.loop = asyncio.new_event_loop()
        self.published = asyncio.Queue()
        self.client = LanguageClient("test", "1")
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda params: self.published.put_nowait(params)
        )
        self.wait(lambda: self.client.start_io(sys.executable, "-m", "llm_residue", "server"))
        params = types.InitializeParams(capabilities, root_uri=folder.as_uri())
        self.wait(lambda: self.client.initialize_async(params))
        self.client.initialized(types.InitializedParams())

    def wait(self, start):
        async def run():
            return await asyncio.wait_for(start(), 60)

        return self.loop.run_until_complete(run())

    def diagnostics(self):
        while True:
            params = self.wait(self.published.get)
            if params.uri == self.uri and params.version == self.version:
                return params.diagnostics

    def open(self, name, text, language="markdown"):
        self.uri = name if ":" in name else (self.folder / name).as_uri()
        self.text, self.version = text, 1
        item = types.TextDocumentItem(self.uri, language, 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        return self.diagnostics()

    def type(self, text):
        self.text, self.version = text, self.version + 1
        document = types.VersionedTextDocumentIdentifier(self.version, self.uri)
        changes = [types.TextDocumentContentChangeWholeDocument(text)]
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, changes))

    def actions(self, line, column=0, only=None):
        cursor = types.Position(line, column)
        params = types.CodeActionParams(
            types.TextDocumentIdentifier(self.uri),
            types.Range(cursor, cursor),
            types.CodeActionContext([], only),
        )
        return self.wait(lambda: self.client.text_document_code_action_async(params))

    def span(self, place):
        """In bytes of UTF-16."""
        lines = [line.encode("utf-16-le") for line in re.findall(r"[^\n]*\n?", self.text)]
        ends = (place.start, place.end)
        return slice(*(sum(map(len, lines[: end.line])) + 2 * end.character for end in ends))

    def marked(self, diagnostics):
        units = self.text.encode("utf-16-le")
        return [units[self.span(found.range)].decode("utf-16-le") for found in diagnostics]

    def result_of(self, action):
        units = bytearray(self.text.encode("utf-16-le"))
        for edit in reversed(action.edit.changes[self.uri]):
            units[self.span(edit.range)] = edit.new_text.encode("utf-16-le")
        return units.decode("utf-16-le")

    def close(self):
        self.wait(lambda: self.client.shutdown_async(None))
        self.client.exit(None)
        self.wait(self.client.stop)
        self.loop.close()


@pytest.fixture
def start_editor(project):
    editors = []

    def start(**capabilities):
        editors.append(Editor(project({}), types.ClientCapabilities(**capabilities)))
        return editors[-1]

    yield start
    for editor in editors:
        editor.close()


@pytest.fixture
def editor(start_editor):
    return start_editor()
