"""What Python adds to the engine's own time, and cart-poles beside MuJoCo's. It needs `pip install gymnasium mujoco`."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter

import jostle
import mujoco
import mujoco.rollout
import numpy
from jostle.envs import CartPole

WORLDS = 4096
CART_POLE = """
<mujoco><option timestep="0.02" gravity="0 0 -9.8"><flag contact="disable"/></option>
<worldbody><body><joint name="slide" type="slide" axis="1 0 0"/><geom type="box" size="0.2 0.1 0.1" mass="1"/>
<body><joint axis="0 1 0"/><geom type="box" size="0.02 0.02 0.5" pos="0 0 0.5" mass="0.1"/></body></body></worldbody>
<actuator><motor joint="slide"/></actuator></mujoco>"""


def seconds(work: Callable[[], object], times: int = 1) -> float:
    start = perf_counter()
    for _ in range(times):
        work()
    return (perf_counter() - start) / times


def single_steps() -> None:
    """The `jostle` command has its loop in Rust."""
    def in_python() -> float:
        simulation = jostle.Simulation("ball-pile", bodies=10_000, set={"settings.sleep": False})
        simulation.step(40)
        return 1e3 * (seconds(simulation.step, 40) + seconds(simulation.wait) / 40)

    def in_rust() -> float:
        command = [sys.executable, "-m", "jostle", "run", "ball-pile", "--bodies=10000", "--set=settings.sleep=false"]
        return float(json.loads(subprocess.check_output([*command, "--steps=80", "--warmup=40", "--json"]))["ms_per_step"])

    pairs = [(in_python(), in_rust()) for _ in range(5)]
    ours, theirs = map(median, zip(*pairs, strict=True))
    print(f"A step of 10,000 balls: {ours:.1f} ms from Python, {theirs:.1f} ms from Rust, {median(one / other for one, other in pairs):.2f}x")


def memory(key: str) -> int:
    return next(1024 * int(line.split()[1]) for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(key))


def large_read() -> None:
    simulation = jostle.Simulation("ball-pile", bodies=1_000_000)
    simulation.positions()
    line = f"Reading 1,000,000 positions: {1e3 * median(seconds(simulation.positions) for _ in range(5)):.0f} ms"
    if sys.platform == "linux":
        Path("/proc/self/clear_refs").write_text("5")
        before, size = memory("VmRSS"), simulation.positions().nbytes
        line += f", {(memory('VmHWM') - before) / 1e6:.0f} MB more memory at the peak, for an array of {size / 1e6:.0f} MB"
    print(line)


def cart_poles() -> None:
    envs, bare, random = CartPole(WORLDS), CartPole(WORLDS), numpy.random.default_rng(0)
    envs.reset(seed=0)
    bare.reset(seed=0)

    def play() -> None:
        envs.step(random.integers(0, 2, WORLDS))

    def bare_step() -> None:
        bare.simulation.step()
        bare.simulation.wait()

    pairs = [(seconds(play), seconds(bare_step)) for _ in range(240)][40:]
    whole, alone = map(median, zip(*pairs, strict=True))
    print(f"{WORLDS} cart-poles: {1e3 * whole:.1f} ms with actions, observations and resets, {1e3 * alone:.1f} ms bare, {whole / alone:.2f}x")

    model = mujoco.MjModel.from_xml_string(CART_POLE)
    threads = os.cpu_count() or 1
    data, states = [mujoco.MjData(model) for _ in range(threads)], random.uniform(0, 0.05, (WORLDS, 5))
    with mujoco.rollout.Rollout(nthread=threads) as pool:
        theirs = median(seconds(lambda: pool.rollout(model, data, states, random.choice([-10.0, 10.0], (WORLDS, 1, 1)))) for _ in range(100))
    print(f"World-steps a second: {WORLDS / whole:,.0f} in Jostle, {WORLDS / theirs:,.0f} in MuJoCo {mujoco.__version__} on {threads} threads")


if __name__ == "__main__":
    print(jostle.adapters()[0])
    for part in single_steps, large_read, cart_poles:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
