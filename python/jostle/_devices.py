"""The machine's adapters, each of which is opened once in a process, unless it is lost."""

import os
import warnings
from collections.abc import Callable
from functools import cache
from typing import Literal

from . import _engine
from ._adapters import Adapter, visible_adapter
from ._checks import choice
from .errors import AdapterWarning

Backend = Literal["gpu", "cpu"]

OPENED: dict[str | None, _engine.Device] = {}


def configure_mesa() -> None:
    """It leaves alone what the user has set."""
    os.environ.update(_engine.mesa_variables())


def adapters() -> list[Adapter]:
    """The adapters on this machine, the best first. `adapter=` takes an index in this list, or a part of a name."""
    configure_mesa()
    return [Adapter(*fields) for fields in _engine.adapters()]


@cache
def default_adapter(visible: str | None) -> str | None:
    index = None if visible is None else visible_adapter(visible, adapters())
    return None if index is None else str(index)


@cache
def tell_of_software(name: str) -> None:
    advice = 'it is far slower. Install the GPU\'s Vulkan driver, or choose this one with `adapter=`'
    warnings.warn(f"no GPU is in use, but the software adapter {name}: {advice}", AdapterWarning, stacklevel=5)


def opened(adapter: str | None) -> _engine.Device:
    """A device that has been lost is opened again."""
    configure_mesa()
    wish = default_adapter(os.environ.get("CUDA_VISIBLE_DEVICES")) if adapter is None else adapter
    if wish not in OPENED or OPENED[wish].is_lost():
        OPENED[wish] = _engine.Device(wish)
    if adapter is None and (found := Adapter(*OPENED[wish].adapter())).is_software:
        tell_of_software(found.name)
    return OPENED[wish]


def device(backend: Backend, adapter: int | str | None) -> _engine.Device | None:
    choice("backend", backend, ("gpu", "cpu"))
    return opened(None if adapter is None else str(adapter)) if backend == "gpu" else None


def prepare(*, adapter: int | str | None = None, progress: Callable[[int, int], object] = lambda done, total: None) -> None:
    """Compiles every kernel, so that no simulation stalls when it first uses a feature. Other threads run meanwhile.

    Before each kernel, `progress` is called with the number done and the number in all.
    """
    opened(None if adapter is None else str(adapter)).prepare(progress)
