"""Make the largest inputs: long lines of source code, and notebooks that are mostly outputs."""

import base64
import json
import random
from collections.abc import Callable
from itertools import count

from inputs import RESIDUE

LINE = 5 * 10**6
NOTEBOOK = 10**8

# Each gives a line's nth piece.
LINES: dict[str, Callable[[int], str]] = {
    "`[`": lambda n: "[" * 100,
    "backticks": lambda n: "`" * 100,
    "`<!--`": lambda n: "<!--" * 100,
    "near-miss tokens": lambda n: "[cite: 1 " * 100,
    "calls": lambda n: f'f{n}(a,"b");',
    "data": lambda n: f'{{"id": {n}, "url": "https://example.org/{n}", "name": "it\'s {n}"}}, ',
    "tags": lambda n: f"<p><b>Kept</b> for {n} days</p>",
}


def _picture(n: int) -> object:
    picture = base64.b64encode(random.Random(n).randbytes(375_000)).decode()
    return {"output_type": "display_data", "data": {"image/png": picture}}


def _log(n: int) -> object:
    return {"output_type": "stream", "text": [f"第 {n + step} 步 🎉\n" for step in range(10_000)]}


def _table(n: int) -> object:
    rows = [f'<tr><td class="n">{n + row}</td><td>北京</td></tr>\n' for row in range(2_000)]
    return {"output_type": "execute_result", "data": {"text/html": rows}}


def _widget(n: int) -> object:
    points = [{"x": n + x, "y": x / 7, "style": {"shown": True}} for x in range(1_000)]
    return {"output_type": "display_data", "data": {"application/vnd.plotly.v1+json": points}}


OUTPUTS = {"pictures": _picture, "text lines": _log, "tables": _table, "widgets": _widget}


def line(piece: Callable[[int], str]) -> str:
    pieces, size, numbers = [], 0, count()
    while size < LINE:
        pieces.append(piece(next(numbers)))
        size += len(pieces[-1])
    return "".join(pieces)


def notebook(output: Callable[[int], object]) -> str:
    """Its last cell holds an emoji and a token."""

    def saved(cells: int) -> str:
        code = [
            {"cell_type": "code", "outputs": [output(n)], "source": ["run()"]} for n in range(cells)
        ]
        text = {"cell_type": "markdown", "source": [f"🎉 {RESIDUE[1]}"]}
        return json.dumps({"cells": [*code, text]}, indent=1, ensure_ascii=False)

    return saved(NOTEBOOK * 20 // len(saved(20).encode()))
