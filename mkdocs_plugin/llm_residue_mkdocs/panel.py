"""The panel that `mkdocs serve` adds to a page with findings. It has no script."""

from html import escape

from llm_residue import Finding

# Material's colours where the page has them, and else the browser's own.
_STYLE = """
#llm-residue { position: fixed; right: 16px; bottom: 16px; z-index: 1000; box-sizing: border-box;
  max-width: min(480px, 100vw - 32px); max-height: 40vh; overflow: auto; padding: 8px 12px;
  font: 13px/1.45 system-ui, sans-serif; text-align: left; overflow-wrap: anywhere;
  color: var(--md-default-fg-color, CanvasText); background: var(--md-default-bg-color, Canvas);
  border: 1px solid #e5484d; border-radius: 6px; box-shadow: 0 2px 12px #0005 }
#llm-residue summary { font-weight: 600; cursor: pointer }
#llm-residue div { margin-top: 8px }
#llm-residue samp { display: block; font: 12px/1.45 ui-monospace, monospace; opacity: .8 }
@media print { #llm-residue { display: none } }
"""


def with_panel(page: str, findings: list[Finding]) -> str:
    if not findings:
        return page
    rows = "".join(map(_row, findings))
    title = f"llm-residue: {len(findings)} finding{'s' * (len(findings) > 1)} on this page"
    panel = (
        f'<details id="llm-residue" lang="en" dir="ltr" open><summary>{title}</summary>'
        f"<style>{_STYLE}</style>{rows}</details>"
    )
    # Material's instant navigation swaps what holds <main>, and keeps the rest of the body.
    end = next((page.rfind(tag) for tag in ("</main>", "</body>") if tag in page), len(page))
    return page[:end] + panel + page[end:]


def _row(finding: Finding) -> str:
    place = str(finding).removesuffix(finding.message)
    return f"<div><samp>{escape(place)}({finding.severity})</samp>{escape(finding.message)}</div>"
