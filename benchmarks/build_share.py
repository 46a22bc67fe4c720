"""Our share of a real build. Run it in the site's folder, with the plugin switched on.

    python build_share.py mkdocs build
    python build_share.py sphinx -E docs built

Two builds differ by more than we cost, so this samples one build's stack instead. A sample counts
as ours when any frame is, which includes our imports and whatever we call.
"""

import runpy
import signal
import sys
import time
from types import FrameType

INTERVAL = 0.001


def main() -> None:
    start = last = time.perf_counter()
    ours = 0.0

    def sample(_: int, frame: FrameType | None) -> None:
        nonlocal last, ours
        now = time.perf_counter()
        while frame and not frame.f_globals.get("__name__", "").startswith("llm_residue"):
            frame = frame.f_back
        ours += now - last if frame else 0
        last = now

    signal.signal(signal.SIGALRM, sample)
    signal.setitimer(signal.ITIMER_REAL, INTERVAL, INTERVAL)
    sys.argv = sys.argv[1:]
    try:
        runpy.run_module(sys.argv[0], run_name="__main__")
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        total = time.perf_counter() - start
        print(f"llm-residue: {ours * 1000:.0f} ms of {total:.1f} s ({ours / total:.2%})")


if __name__ == "__main__":
    main()
