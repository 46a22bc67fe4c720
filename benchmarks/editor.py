"""The language server: from sending a keystroke to having its diagnostics."""

import asyncio
import statistics
import time
from pathlib import Path

from inputs import files_in, plant
from timing import heading, ours, row

PAGE_BYTES = 50_000
PAGES = 10
KEYSTROKES = 15


def measure(docs: Path, scratch: Path) -> None:
    heading(f"The {PAGES} pages nearest to 50 kB", "Median page", "Slowest page")
    for suffix in (".md", ".rst"):
        files = sorted(files_in(docs, suffix), key=lambda f: abs(f.stat().st_size - PAGE_BYTES))
        texts = [file.read_text(encoding="utf-8", errors="replace") for file in files[:PAGES]]
        done = 0
        for pasted in (0, 1, 10):
            for _ in range(pasted - done):
                texts = [plant(text) for text in texts]
            done = pasted
            times = asyncio.run(_typing(texts, scratch / f"page{suffix}"))
            figures = (
                f"{seconds * 1000:.0f} ms" for seconds in (statistics.median(times), max(times))
            )
            row(f"`{suffix}`, {pasted} pasted", *figures)


async def _typing(texts: list[str], path: Path) -> list[float]:
    """Each text's median."""
    from lsprotocol import types  # not at the top, to keep the launcher small
    from pygls.lsp.client import LanguageClient

    client = LanguageClient("benchmark", "1")
    answers: asyncio.Queue[object] = asyncio.Queue()
    client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(lambda found: answers.put_nowait(found))
    await client.start_io(*map(str, ours("server")))
    await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
    item = types.TextDocumentItem(path.as_uri(), "", 0, "")
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    await answers.get()

    async def keystroke(text: str) -> float:
        item.version += 1
        document = types.VersionedTextDocumentIdentifier(item.version, item.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        start = time.perf_counter()
        client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        await answers.get()
        return time.perf_counter() - start

    times = [[await keystroke(text + "a" * n) for n in range(KEYSTROKES)] for text in texts]
    await client.shutdown_async(None)
    client.exit(None)
    await client.stop()  # type: ignore[no-untyped-call]
    return list(map(statistics.median, times))
