"""The adapter that Ray has given a task. Ray says so only in CUDA's terms, which Vulkan ignores."""

import shutil
import subprocess

from .._devices import Adapter
from ..errors import AdapterError


def bus_place(address: str) -> tuple[int, ...]:
    """NVIDIA writes `00000000:3B:00.0` where Vulkan writes `0000:3b:00.0`."""
    return tuple(int(part, 16) for part in address.replace(".", ":").split(":"))


def adapter_for(gpu: str, adapters: list[Adapter]) -> int:
    """`gpu` is an index or a UUID. Without NVIDIA's tool, an index counts the GPUs along the PCI bus."""
    # Two APIs may offer one card, and the first is the better.
    places = {bus_place(adapter.pci_address): index for index, adapter in reversed(list(enumerate(adapters))) if adapter.pci_address}
    if shutil.which("nvidia-smi"):
        query = ["nvidia-smi", "--query-gpu=index,uuid,pci.bus_id", "--format=csv,noheader"]
        lines = subprocess.run(query, capture_output=True, text=True, check=False).stdout.splitlines()
        cards = [fields for line in lines if len(fields := line.split(", ")) == 3]
        found = [bus_place(address) for index, uuid, address in cards if gpu == index or (gpu.startswith("GPU-") and uuid.startswith(gpu))]
    else:
        found = sorted(places)[int(gpu) :] if gpu.isdigit() else []
    if not found or found[0] not in places:
        listed = "; ".join(f"{adapter.name} at {adapter.pci_address or 'no PCI address'}" for adapter in adapters) or "none"
        raise AdapterError(f"Ray gave this task GPU {gpu}, which is none of the adapters ({listed}): is its Vulkan driver installed?")
    return places[found[0]]
