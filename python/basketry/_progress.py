"""A bar for work that takes long, where somebody is watching."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

PATIENCE_SECONDS = 1.0
BAR = "{desc} {bar} {percentage:3.0f}% {elapsed}"


@contextmanager
def progress(label: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share of the work that is done."""
    started, bar = time.monotonic(), None

    def show(share: float) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - started > PATIENCE_SECONDS:
            from tqdm import tqdm  # Importing it takes longer than most questions do.

            # With None, tqdm shows itself only on a terminal, which a notebook's output is not.
            disable = False if "ipykernel" in sys.modules else None
            bar = bars.enter_context(tqdm(desc=label, total=1.0, bar_format=BAR, leave=False, disable=disable))
        if bar is not None:
            bar.n = share
            bar.refresh()

    with ExitStack() as bars:
        yield show
