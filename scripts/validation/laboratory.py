"""Runs scenes through the `jostle` program."""

import csv
import json
import math
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Any

import meshio
import numpy

ROOT = Path(__file__).resolve().parents[2]
Body = dict[str, Any]
# The time between the frames of a film, s.
FRAME = 0.05


@dataclass
class Film:
    """The grains at even intervals, and the wall time that the whole run took, s."""

    times: list[float]
    positions: list[numpy.ndarray]
    velocities: list[numpy.ndarray]
    seconds: float


@dataclass
class Outcome:
    last: dict[str, numpy.ndarray]
    log: dict[str, numpy.ndarray]
    summary: dict[str, Any]
    film: Film


@dataclass
class Laboratory:
    folder: Path
    flags: list[str]
    adapter: str = ""
    # Each rig's name, its simulated time, and the wall times of Jostle and of LIGGGHTS, s.
    timings: list[tuple[str, float, float, float]] = field(default_factory=list)

    def run(self, bodies: list[Body], seconds: float, time_step: float, pairs: Sequence[Body] = (), **settings: Any) -> Outcome:
        scene = {"settings": {"time_step": time_step, "sleep": False, **settings}, "bodies": bodies, "pairs": pairs}
        (self.folder / "scene.json").write_text(json.dumps(scene))
        words = f"run scene.json --steps {round(seconds / time_step)} --out states.npz --log log.csv --log-every 10 --json".split()
        command = [str(ROOT / "target/release/jostle"), *words, "--every", str(max(1, round(FRAME / time_step))), *self.flags]
        start = time.perf_counter()
        summary = json.loads(subprocess.run(command, cwd=self.folder, check=True, stdout=subprocess.PIPE).stdout)
        self.adapter, elapsed = summary["adapter"], time.perf_counter() - start
        with numpy.load(self.folder / "states.npz") as archive, (self.folder / "log.csv").open() as file:
            states = dict(archive)
            header, *rows = csv.reader(file)
        frames = [start + numpy.flatnonzero(states["mass"][start:end]) for start, end in pairwise(states["frame_start"])]
        last = {name: states[name][frames[-1]] for name in ("position", "linear_velocity", "angular_velocity", "mass", "radius")}
        positions, velocities = ([states[name][frame] for frame in frames] for name in ("position", "linear_velocity"))
        film = Film(list(states["time"]), positions, velocities, elapsed)
        return Outcome(last, dict(zip(header, numpy.array(rows, float).T)), summary, film)

    def mesh(self, rows: numpy.ndarray, **keys: Any) -> Body:
        """A static mesh between rows of points, in a file that other programs can read too."""
        path = self.folder / f"mesh-{len(list(self.folder.glob('*.stl')))}.stl"
        quads = [(one[side], one[side + 1], other[side + 1], other[side]) for one, other in pairwise(rows) for side in range(len(one) - 1)]
        triangles = numpy.array([triangle for a, b, c, d in quads for triangle in ((a, b, c), (a, c, d))]).round(9) + 0.0
        corners = triangles.reshape(-1, 3)
        meshio.write_points_cells(path, corners, [("triangle", numpy.arange(len(corners)).reshape(-1, 3))], binary=False)
        return {"kind": "static", "shape": "mesh", "file": path.name, **keys}

    def vessel(self, outline: list[tuple[float, float]], axis: str = "y", sides: int = 48, **keys: Any) -> Body:
        """An outline of radii and heights, turned about y or z."""
        angles = [math.tau * side / sides for side in range(sides + 1)]
        rings = numpy.array([[(radius * math.cos(angle), y, radius * math.sin(angle)) for angle in angles] for radius, y in outline])
        return self.mesh(rings if axis == "y" else rings[..., [0, 2, 1]], **keys)
