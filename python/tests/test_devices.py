import os
import sys

import jostle
import pytest
from jostle import _devices
from jostle._adapters import NVIDIA, adapter_for, visible_adapter

SOFTWARE = jostle.Adapter("lavapipe", "", "vulkan", True, None)
BUILT_IN = jostle.Adapter("built in", "", "vulkan", False, "0000:00:02.0", is_integrated=True)


def card(address, vendor=NVIDIA, api="vulkan"):
    return jostle.Adapter("card", "", api, False, address, vendor=vendor)


@pytest.fixture
def tools(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    return tmp_path


def found(adapters, *gpus):
    return [adapter_for(gpu, adapters, "Ray gave this task") for gpu in gpus]


def test_scheduler_counts_the_cards_and_not_what_is_built_in(tools):
    assert found([card("0000:af:00.0", 0x1002), card("0000:3b:00.0", 0x1002), BUILT_IN, SOFTWARE], "0", "1") == [1, 0]
    assert found([jostle.Adapter("Apple M4", "", "metal", False, None, is_integrated=True)], "0") == [0]
    assert found([card(None), card(None, api="dx12"), card(None), card(None, api="dx12")], "0", "1") == [0, 2]
    with pytest.raises(jostle.AdapterError, match="Ray gave this task GPU 0"):
        found([SOFTWARE], "0")


def test_nvidias_tool_says_which_card_is_meant(tools):
    (tools / "nvidia-smi").write_text("#!/bin/sh\necho '0, GPU-aa, 00000000:3B:00.0'\necho '1, GPU-bb, 00000000:AF:00.0'\n")
    (tools / "nvidia-smi").chmod(0o755)
    adapters = [card("0000:af:00.0"), card("0000:3b:00.0"), BUILT_IN, SOFTWARE]
    assert found(adapters, "0", "1", "GPU-bb") == [1, 0, 0]
    assert found([card(None), card(None)], "GPU-bb") == [1]
    with pytest.raises(jostle.AdapterError, match="GPU 1"):
        found(adapters[1:], "1")


def test_cuda_visible_devices_hides_nvidias_cards(tools):
    adapters = [card("0000:3b:00.0"), card("0000:af:00.0"), SOFTWARE]
    assert [visible_adapter(visible, adapters) for visible in ("1,0", " 0", "", "-1")] == [1, 0, 2, 2]
    assert visible_adapter("3", [BUILT_IN, SOFTWARE]) is None


def test_default_device_follows_the_variable_and_is_opened_again_once_lost(tools, monkeypatch):
    class Device:
        def __init__(self, wish):
            self.wish, self.lost = wish, False

        def is_lost(self):
            return self.lost

        def adapter(self):
            return "card", "", "vulkan", False, None, False, NVIDIA

    monkeypatch.setattr(_devices._engine, "Device", Device)
    monkeypatch.setattr(_devices, "adapters", lambda: [card("0000:3b:00.0"), card("0000:af:00.0")])
    monkeypatch.setattr(_devices, "OPENED", {})
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "1,0")
    first = _devices.opened(None)
    assert first.wish == "1" and _devices.opened(None) is first
    first.lost = True
    assert _devices.opened(None) is not first


def test_software_adapter_is_told_of_once_unless_it_was_chosen(python):
    start = "import jostle, warnings; warnings.simplefilter('always'); [jostle.Simulation('pyramid', bodies=1{}) for _ in range(2)]"
    environment = {key: value for key, value in os.environ.items() if key != "CUDA_VISIBLE_DEVICES"}
    told = [python("-c", start.format(more), env=environment).stderr.count("AdapterWarning") for more in ("", ", adapter=0")]
    assert told == [int(jostle.adapters()[0].is_software), 0]


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal by an alarm")
def test_long_fill_can_be_interrupted(python):
    # A floor surrounds nothing, so all of the region is tried.
    done = python("-c", """
import jostle, signal
signal.signal(signal.SIGALRM, signal.default_int_handler)
signal.setitimer(signal.ITIMER_REAL, 0.2)
wall = {"name": "wall", "kind": "static", "shape": "plane", "position": [0, -9e3, 0]}
grains = {"shape": "sphere", "radius": 0.1, "fill": {"half_extents": [5e3] * 3, "count": 1, "inside": "wall"}}
jostle.Simulation({"bodies": [wall, grains]}, backend="cpu")
""")
    assert done.stderr.splitlines()[-1] == "KeyboardInterrupt"


def test_prepare_tells_its_progress_and_stops_at_an_error_in_that():
    told = []

    def progress(done, total):
        told.append((done, total > 100))
        if done == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        jostle.prepare(progress=progress)
    assert told == [(0, True), (1, True), (2, True)]


@pytest.mark.skipif(sys.platform != "linux", reason="it sets the process's cores")
def test_lavapipe_gets_twice_the_cores_unless_the_user_chooses(monkeypatch):
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(cores)[:2])
    try:
        monkeypatch.setenv("LP_NUM_THREADS", "3")
        _devices.configure_mesa()
        assert os.environ.pop("LP_NUM_THREADS") == "3"
        _devices.configure_mesa()
        assert os.environ.get("LP_NUM_THREADS") == ("4" if len(cores) > 1 else None)
    finally:
        os.sched_setaffinity(0, cores)
