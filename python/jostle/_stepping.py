"""Steps in slices, between which Python answers Ctrl-C."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter

from . import _engine

Progress = bool | Callable[[int], object]

# Seconds.
SLICE = 0.1


@contextmanager
def reporter(progress: Progress, total: int, unit: str) -> Iterator[Callable[[int], object]]:
    """Gives what is to be called with the number newly done."""
    if callable(progress):
        yield progress
    elif progress:
        bar = _engine.Bar(total, unit)
        try:
            yield bar.update
        finally:
            bar.close()
    else:
        yield lambda more: None


class Stepper:
    """It times the steps too."""

    def __init__(self, engine: _engine.Engine) -> None:
        self.engine = engine
        self.steps = 0
        self.seconds = 0.0
        self.stride = 1

    def advance(self, steps: int, report: Callable[[int], object] | None = None) -> None:
        """A single step is only queued."""
        if steps and not self.steps:
            self.engine.prepare()
        left = steps
        while left:
            taken, start = min(self.stride, left), perf_counter()
            self.engine.advance(taken)
            if steps > 1:
                self.engine.wait()
            elapsed = perf_counter() - start
            if steps > 1:
                self.stride = max(1, min(2 * self.stride, 256, int(taken * SLICE / (elapsed + 1e-9))))
            self.steps, self.seconds, left = self.steps + taken, self.seconds + elapsed, left - taken
            if report:
                report(taken)
