"""Runs scenes through the `jostle` program."""

import csv
import json
import math
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy

ROOT = Path(__file__).resolve().parents[2]
Body = dict[str, Any]


@dataclass
class Outcome:
    last: dict[str, numpy.ndarray]
    log: dict[str, numpy.ndarray]
    summary: dict[str, Any]


@dataclass
class Laboratory:
    folder: Path
    flags: list[str]
    adapter: str = ""

    def run(self, bodies: list[Body], seconds: float, time_step: float, **settings: Any) -> Outcome:
        scene = {"settings": {"time_step": time_step, "sleep": False, **settings}, "bodies": bodies}
        (self.folder / "scene.json").write_text(json.dumps(scene))
        words = f"run scene.json --steps {round(seconds / time_step)} --out states.npz --log log.csv --json".split()
        program = ROOT / "target/release/jostle"
        summary = json.loads(subprocess.run([program, *words, *self.flags], cwd=self.folder, check=True, stdout=subprocess.PIPE).stdout)
        self.adapter = summary["adapter"]
        with numpy.load(self.folder / "states.npz") as states, (self.folder / "log.csv").open() as file:
            last = {name: states[name][states["frame_start"][-2]:] for name in ("position", "linear_velocity", "angular_velocity", "mass")}
            header, *rows = csv.reader(file)
            return Outcome(last, dict(zip(header, numpy.array(rows, float).T)), summary)

    def vessel(self, outline: list[tuple[float, float]], **keys: Any) -> Body:
        """A static mesh: an outline of radii and heights, turned about y."""
        sides, path = 48, self.folder / f"vessel-{len(list(self.folder.glob('*.obj')))}.obj"
        angles = [math.tau * side / sides for side in range(sides)]
        lines = [f"v {radius * math.cos(angle)} {y} {radius * math.sin(angle)}" for radius, y in outline for angle in angles]
        for ring in range(1, sides * (len(outline) - 1), sides):
            pairs = [(ring + side, ring + (side + 1) % sides) for side in range(sides)]
            lines += [f"f {one} {other} {other + sides} {one + sides}" for one, other in pairs]
        path.write_text("\n".join(lines))
        return {"kind": "static", "shape": "mesh", "file": path.name, **keys}
