"""The protocol's messages. Checking and fixing are the engine's, as in `check`."""

import asyncio
from collections.abc import Iterator
from importlib.metadata import version

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from llm_residue.editor.actions import FIX_ALL, QUICK_FIX, Action, fix_all, quick_fixes
from llm_residue.editor.buffer import Buffer
from llm_residue.editor.positions import Positions
from llm_residue.formats.source import Source
from llm_residue.model.finding import Finding, printable

NAME = "llm-residue"
SETTLE_SECONDS = 0.002  # long enough to read the changes that queued up during a slow check
WATCH_SECONDS = 0.5
_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "note": types.DiagnosticSeverity.Information,
}

# Whole texts, since pygls would apply a partial change to the wrong line after a form feed.
server = LanguageServer(NAME, version(NAME), types.TextDocumentSyncKind.Full)
_buffers: dict[str, Buffer] = {}
_waiting: dict[str, asyncio.TimerHandle] = {}


@server.feature(types.INITIALIZED)
def watch(params: types.InitializedParams) -> None:
    asyncio.get_running_loop().call_later(WATCH_SECONDS, watch, params)
    for uri, buffer in _buffers.items():
        if buffer.project.has_changed():
            _publish(uri)


@server.feature(types.TEXT_DOCUMENT_DID_OPEN)
def opened(params: types.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    _buffers[document.uri] = Buffer(document.uri, document.language_id)
    _publish(document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
def changed(params: types.DidChangeTextDocumentParams) -> None:
    uri = params.text_document.uri
    _stop_waiting(uri)
    _waiting[uri] = asyncio.get_running_loop().call_later(SETTLE_SECONDS, _publish, uri)


@server.feature(types.TEXT_DOCUMENT_DID_SAVE)
def saved(params: types.DidSaveTextDocumentParams) -> None:
    """A notebook's tags, or the packages that the settings name, may have changed too."""
    if buffer := _buffers.get(params.text_document.uri):
        buffer.reload()
        _publish(params.text_document.uri)


@server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
def closed(params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    _stop_waiting(uri)
    _buffers.pop(uri, None)
    server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


@server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([QUICK_FIX, FIX_ALL]))
def code_actions(params: types.CodeActionParams) -> list[types.CodeAction]:
    uri = params.text_document.uri
    if uri in _waiting:  # edits must count in the text as it is now
        _publish(uri)
    buffer = _buffers.get(uri)
    if not buffer or not (source := buffer.source):
        return []
    positions = Positions(source.text, server.workspace.position_codec)
    return [
        types.CodeAction(
            action.title,
            action.kind,
            diagnostics=action.finding and [_diagnostic(source, action.finding, positions)],
            is_preferred=action.is_preferred,
            edit=_workspace_edit(uri, [positions.edit(edit) for edit in action.edits]),
        )
        for action in _actions(buffer, source, positions, params)
    ]


def _actions(
    buffer: Buffer, source: Source, positions: Positions, params: types.CodeActionParams
) -> Iterator[Action]:
    def is_wanted(kind: str) -> bool:
        only = params.context.only
        return not only or any(kind == asked or kind.startswith(asked + ".") for asked in only)

    asked = params.range
    ranges = {finding: positions.range(*source.span_of(finding)) for finding in buffer.shown}
    near = [
        finding
        for finding, own in ranges.items()
        if own.start.line <= asked.end.line and asked.start.line <= own.end.line
    ]
    near.sort(key=lambda f: not ranges[f].start <= asked.start <= ranges[f].end)
    if is_wanted(QUICK_FIX):
        yield from quick_fixes(buffer, source, near)
    # Some editors ask at every move of the cursor, so away from a finding it must be asked for.
    if is_wanted(FIX_ALL) and (near or params.context.only):
        yield from fix_all(buffer, source)


def _workspace_edit(uri: str, edits: list[types.TextEdit]) -> types.WorkspaceEdit:
    """With its version, a client refuses an edit to text that has changed since."""
    workspace = server.client_capabilities.workspace
    if not (workspace and workspace.workspace_edit and workspace.workspace_edit.document_changes):
        return types.WorkspaceEdit(changes={uri: edits})
    number = server.workspace.get_text_document(uri).version
    document = types.OptionalVersionedTextDocumentIdentifier(uri, number)
    return types.WorkspaceEdit(document_changes=[types.TextDocumentEdit(document, edits)])


def _stop_waiting(uri: str) -> None:
    if timer := _waiting.pop(uri, None):
        timer.cancel()


def _publish(uri: str) -> None:
    _stop_waiting(uri)
    buffer, document = _buffers[uri], server.workspace.get_text_document(uri)
    buffer.update(document.source)
    positions = Positions(document.source, server.workspace.position_codec)
    found = [_diagnostic(buffer.source, f, positions) for f in buffer.shown if buffer.source]
    if buffer.error:  # silence would pass for a clean text
        message = printable(str(buffer.error))
        found = [
            types.Diagnostic(positions.range(0, 0), message, _SEVERITIES["error"], source=NAME)
        ]
    server.text_document_publish_diagnostics(
        types.PublishDiagnosticsParams(uri, found, document.version)
    )


def _diagnostic(source: Source, finding: Finding, positions: Positions) -> types.Diagnostic:
    place = positions.range(*source.span_of(finding))
    severity = _SEVERITIES[finding.severity]
    return types.Diagnostic(place, finding.message, severity, finding.rule, source=NAME)
