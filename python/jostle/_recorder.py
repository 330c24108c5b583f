"""Files of states, contacts and loads."""

import os
from typing import Literal

from . import _engine
from ._checks import choice
from ._simulation import Simulation


class Recorder:
    """Writes what `jostle run` does with `--out`, `--contacts` or `--log`, in the format that the file's name says.

    Use it in a `with` block. The file appears, whole, when the block ends.
    """

    def __init__(
        self, simulation: Simulation, path: str | os.PathLike[str], what: Literal["states", "contacts", "log"] = "states"
    ) -> None:
        choice("thing to record", what, ("states", "contacts", "log"))
        self._engine = simulation._engine
        self._writer = _engine.Writer(self._engine, path, what)

    def write(self) -> None:
        """Adds the present step."""
        self._writer.write(self._engine)

    def close(self) -> None:
        """Finishes the file."""
        self._writer.close()

    def __enter__(self) -> "Recorder":  # noqa: PYI034 - Python 3.10 has no `Self`
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
