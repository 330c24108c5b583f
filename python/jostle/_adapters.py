"""Which adapter a scheduler means. Ray and Slurm say so only in CUDA's terms, which Vulkan and Metal ignore."""

import shutil
import subprocess
from dataclasses import dataclass

from .errors import AdapterError

NVIDIA = 0x10DE


@dataclass(frozen=True)
class Adapter:
    """A GPU, or a driver that stands in for one on the CPU. `vendor` is its maker's number on the PCI bus."""

    name: str
    driver: str
    api: str
    is_software: bool
    pci_address: str | None
    is_integrated: bool = False
    vendor: int = 0


def bus_place(address: str | None) -> tuple[int, ...]:
    """NVIDIA writes `00000000:3B:00.0` where Vulkan writes `0000:3b:00.0`."""
    return tuple(int(part, 16) for part in address.replace(".", ":").split(":")) if address else ()


def nvidia_cards() -> list[list[str]]:
    """Each card's index, UUID and PCI address, if NVIDIA's tool is there."""
    if not shutil.which("nvidia-smi"):
        return []
    query = ["nvidia-smi", "--query-gpu=index,uuid,pci.bus_id", "--format=csv,noheader"]
    lines = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
    return [fields for line in lines if len(fields := line.split(", ")) == 3]


def counted(adapters: list[Adapter]) -> list[int]:
    """The adapters that a scheduler counts, in its order: NVIDIA's, or else the cards, or else those that are built in."""
    hardware = [index for index, adapter in enumerate(adapters) if not adapter.is_software]
    found = (
        [index for index in hardware if adapters[index].vendor == NVIDIA]
        or [index for index in hardware if not adapters[index].is_integrated]
        or hardware
    )
    # Two APIs may offer one card, and the first is the better.
    found = [index for index in found if adapters[index].api == adapters[found[0]].api]
    return sorted(found, key=lambda index: bus_place(adapters[index].pci_address))


def adapter_for(gpu: str, adapters: list[Adapter], source: str) -> int:
    """`gpu` is an index or a UUID, and `source` is what named it."""
    order, cards = counted(adapters), nvidia_cards()
    named = [card for card in cards if gpu == card[0] or (gpu.startswith("GPU-") and card[1].startswith(gpu))]
    if named and all(adapters[index].pci_address for index in order):
        found = [index for index in order if bus_place(adapters[index].pci_address) == bus_place(named[0][2])]
    else:
        number = named[0][0] if named else gpu
        found = order[int(number) :] if number.isdigit() else []
    if not found:
        listed = "; ".join(f"{adapter.name} at {adapter.pci_address or 'no PCI address'}" for adapter in adapters) or "none"
        raise AdapterError(f"{source} GPU {gpu}, which is none of the adapters ({listed}): is its Vulkan driver installed?")
    return found[0]


def visible_adapter(visible: str, adapters: list[Adapter]) -> int | None:
    """The first that `CUDA_VISIBLE_DEVICES` allows. It hides only NVIDIA's cards, so with none it changes nothing."""
    others = [index for index, adapter in enumerate(adapters) if adapter.vendor != NVIDIA]
    if len(others) == len(adapters):
        return None
    first = visible.split(",")[0].strip()
    if first.isdigit() or first.startswith(("GPU-", "MIG-")):
        return adapter_for(first, adapters, "CUDA_VISIBLE_DEVICES names")
    if not others:
        raise AdapterError(f"CUDA_VISIBLE_DEVICES={visible!r} hides every adapter. `adapter=` chooses one all the same")
    return others[0]
