"""Times each feature through Rust, the program, Python and the page, on a small and a large input.

It needs `cargo build --release`, and a Python that has the package. `--page` needs what `web/tests/speed.js` does.
"""

import argparse
import json
import math
import pickle
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from time import perf_counter

import jostle
import numpy
from numpy.typing import NDArray

ROOT = Path(__file__).parents[1]
SIZES = (1000, 20_000)
# As in `src/program/bench/calls.rs`.
REPEATS, SETTLING = 5, 160
# Steps of a built-in scene: those that are not timed, and those that are.
WARMUP, STEPS = 30, 20
FILES = [("--out", "csv"), ("--out", "npz"), ("--out", "vtu"), ("--out", "usda"), ("--contacts", "csv"), ("--log", "csv"), ("--save", "jostle")]

Times = Iterator[tuple[str, float]]


def ms(work: Callable[[], object]) -> float:
    def once() -> float:
        start = perf_counter()
        work()
        return 1e3 * (perf_counter() - start)

    once()
    return median(once() for _ in range(REPEATS))


def places(count: int) -> NDArray[numpy.float64]:
    """Of one-metre cubes, in stacks of four."""
    index, side = numpy.arange(count), math.isqrt(-(-count // 4))
    return numpy.column_stack([1.5 * (index // 4 % side), 0.5 + index % 4, 1.5 * (index // 4 // side)])


def write_terrain(path: Path, bodies: int) -> None:
    side = math.ceil(math.sqrt(13.1 * bodies))
    x, z = numpy.mgrid[: side + 1, : side + 1]
    grid = numpy.dstack([x, 0.3 * numpy.sin(0.2 * x) * numpy.cos(0.2 * z), z])
    near, right, left, far = grid[:-1, :-1], grid[1:, :-1], grid[:-1, 1:], grid[1:, 1:]
    facets = numpy.zeros(2 * side * side, [("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("spare", "<u2")])
    facets["corners"] = numpy.stack([near, left, right, right, left, far], 2).reshape(-1, 3, 3)
    path.write_bytes(bytes(80) + len(facets).to_bytes(4, "little") + facets.tobytes())


def stacks(count: int) -> jostle.Simulation:
    simulation = jostle.Simulation({"bodies": [{"shape": "plane", "kind": "static"}]})
    simulation.add_bodies(shape="box", half_extents=[0.5] * 3, position=places(count))
    simulation.wait()
    return simulation


def in_python(count: int) -> Times:
    yield "Make a world", ms(lambda: stacks(count))
    simulation, centres = stacks(count), places(count)
    ids, starts, down = simulation.ids(), centres + [0.2, 9, 0.1], [0, -1, 0]

    def waited(*calls: Callable[[], object]) -> Callable[[], object]:
        return lambda: [call() for call in (*calls, simulation.wait)]

    simulation.add_bodies(shape="sphere", radius=0.5, position=[-9, 9, 0], gravity_scale=0, linear_velocity=[-0.1, 0, 0])
    simulation.step(SETTLING)
    yield "Step, with one body awake", ms(waited(simulation.step))
    yield "Cast one ray", ms(lambda: simulation.cast_rays(starts[0], down))
    yield "Cast a ray for each body", ms(lambda: simulation.cast_rays(starts, down))
    yield "Cast a ball for each body", ms(lambda: simulation.cast_shapes({"shape": "sphere", "radius": 0.2}, starts, down))
    yield "Find overlaps for each body", ms(lambda: simulation.overlaps({"shape": "sphere", "radius": 0.7}, centres))
    yield "Read the states", ms(simulation.states)
    yield "Read the totals", ms(simulation.totals)
    simulation.set_settings(sleep=False)
    yield "Step", ms(waited(simulation.step))
    yield "Read the contacts", ms(simulation.contacts)
    yield "Push each body, and step", ms(waited(lambda: simulation.apply_forces(ids, [1, 0, 0]), simulation.step))
    yield "Checkpoint and roll back", ms(waited(lambda: simulation.roll_back(simulation.checkpoint())))
    yield "Save", ms(lambda: pickle.dumps(simulation))
    saved = pickle.dumps(simulation)
    yield "Resume", ms(lambda: pickle.loads(saved).wait())
    yield "Set each pose", ms(waited(lambda: simulation.set_poses(ids, centres)))


def in_program(program: Path, count: int, folder: Path) -> Times:
    def run(body: dict[str, object], *flags: object) -> float:
        (folder / "scene.json").write_text(json.dumps({"bodies": [{"shape": "plane", "kind": "static"}, body]}))
        return ms(lambda: output(program, "run", folder / "scene.json", "--steps=1", *flags))

    cube: dict[str, object] = {"shape": "box", "half_extents": [0.5] * 3}
    yield "Start, and step one cube", run(cube)
    write_terrain(folder / "terrain.stl", count)
    yield "The same, with a terrain from an STL file", run({"shape": "mesh", "kind": "static", "file": "terrain.stl"})
    numpy.savetxt(folder / "cubes.csv", places(count), delimiter=",", header="x,y,z", comments="")
    yield "The same, with cubes from a table", run({**cube, "table": "cubes.csv"})
    for flag, kind in FILES:
        yield f"Those, with `{flag}` to `.{kind}`", run({**cube, "table": "cubes.csv"}, flag, folder / f"{flag[2:]}.{kind}")


def output(*command: object) -> str:
    return subprocess.check_output([str(word) for word in command], text=True)


def scene_times(program: Path, scene: str, bodies: int | None) -> list[float]:
    size = [] if bodies is None else [f"--bodies={bodies}"]
    summary = json.loads(output(program, "run", scene, *size, f"--steps={WARMUP + STEPS}", f"--warmup={WARMUP}", "--json"))
    simulation = jostle.Simulation(scene, bodies=bodies)
    simulation.step(WARMUP)
    start = perf_counter()
    simulation.step(STEPS)
    return [summary["ms_per_step"], 1e3 * (perf_counter() - start) / STEPS]


def show(*cells: object) -> None:
    print("|", " | ".join(f"{cell:,.{0 if cell >= 20 else 1}f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(first: str, *interfaces: str) -> None:
    columns = [f"{interface}, {size:,}" for size in SIZES for interface in interfaces]
    print()
    show(first, *columns)
    print("|---" * (1 + len(columns)) + "|")


def calls(program: Path) -> None:
    heading("Call, ms", "Rust", "Python")
    columns: list[dict[str, float]] = []
    for size in SIZES:
        rust = json.loads(output(program, "bench", "--calls", f"--bodies={size}", "--json"))["calls"]
        columns += [{row["call"]: row["ms"] for row in rust}, dict(in_python(size))]
    for call in columns[0]:
        show(call, *(column.get(call, "") for column in columns))


def files(program: Path) -> None:
    heading("Run, ms", "The program")
    with tempfile.TemporaryDirectory() as folder:
        for rows in zip(*(list(in_program(program, size, Path(folder))) for size in SIZES), strict=True):
            show(rows[0][0], *(time for _, time in rows))


def scenes(program: Path) -> None:
    heading("Scene, ms a step", "The program", "Python")
    for scene, bodies, *_ in (line.split() for line in output(program, "scenes").splitlines()[1:-1]):
        sizes = SIZES if bodies.isdigit() else [None]
        show(f"`{scene}`", *(time for times in map(partial(scene_times, program, scene), sizes) for time in times))


def main() -> None:
    parts = {part.__name__: part for part in (calls, files, scenes)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, action="append", help="one of the tables; may be given several times")
    parser.add_argument("--program", type=Path, default=ROOT / "target/release/jostle")
    parser.add_argument("--page", action="store_true", help="time the page too")
    arguments = parser.parse_args()
    print(jostle.adapters()[0])
    for name in arguments.only or parts:
        parts[name](arguments.program)
    for size in SIZES if arguments.page else []:
        print(f"\nIn the page, with {size:,} bodies:\n{output('node', ROOT / 'web/tests/speed.js', size)}")


if __name__ == "__main__":
    main()
