"""The machine's adapters, each of which is opened once in a process."""

import os
from dataclasses import dataclass
from functools import cache
from typing import Literal

from . import _engine
from ._checks import choice

Backend = Literal["gpu", "cpu"]


@dataclass(frozen=True)
class Adapter:
    """A GPU, or a driver that stands in for one on the CPU."""

    name: str
    driver: str
    api: str
    is_software: bool
    pci_address: str | None


def quieten_mesa() -> None:
    """Without a desktop session, Mesa's layer for ordering adapters prints errors. Jostle orders them itself."""
    if "XDG_RUNTIME_DIR" not in os.environ:
        os.environ.setdefault("NODEVICE_SELECT", "1")


def adapters() -> list[Adapter]:
    """The adapters on this machine, the best first. `adapter=` takes an index in this list, or a part of a name."""
    quieten_mesa()
    return [Adapter(*fields) for fields in _engine.adapters()]


@cache
def opened(adapter: str | None) -> _engine.Device:
    quieten_mesa()
    return _engine.Device(adapter)


def device(backend: Backend, adapter: int | str | None) -> _engine.Device | None:
    choice("backend", backend, ("gpu", "cpu"))
    return opened(None if adapter is None else str(adapter)) if backend == "gpu" else None
