"""Finds the friction at which grains form a heap of a measured angle.

A column of grains slumps on a rough floor, in a thin periodic slice. All the frictions share their steps on the GPU.
"""

import argparse
import math
from typing import Any

import jostle
import numpy

# m and s.
DIAMETER = 0.02
SLICE = 1.5 * DIAMETER
TIME_STEP = math.sqrt(DIAMETER) / 60


def column(grains: int) -> dict[str, Any]:
    half_width = 0.35 * DIAMETER * math.sqrt(grains)
    half_height = 1.4 * grains * DIAMETER**3 / (4 * half_width * SLICE)
    fill = {"half_extents": [half_width, half_height, SLICE], "count": grains, "sizes": [0.9, 1.1]}
    return {
        "settings": {"time_step": TIME_STEP, "periodic": {"z": [-SLICE, SLICE]}},
        "defaults": {"rolling_friction": 0.15},
        "bodies": [
            {"kind": "static", "shape": "plane", "friction": 4},
            {"name": "grains", "shape": "sphere", "radius": DIAMETER / 2, "position": [0, half_height, 0], "fill": fill},
        ],
    }


def angle(run: jostle.FinishedRun) -> dict[str, float]:
    """In a triangular heap, the mean height over the mean distance from the middle is the slope."""
    across, up, _ = run.states.positions.T
    return {"angle": math.degrees(math.atan2(up.mean(), abs(across - numpy.median(across)).mean()))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--angle", type=float, default=15, help="the measured one, in degrees")
    parser.add_argument("--grains", type=int, default=600)
    parser.add_argument("--values", type=int, default=6, help="how many frictions to try")
    parser.add_argument("--engine", choices=["local", "ray"], default="local")
    parser.add_argument("--folder", help="keeps the finished runs")
    arguments = parser.parse_args()

    frictions = numpy.geomspace(0.05, 0.8, arguments.values)
    options = {"measure": angle, "engine": arguments.engine, "folder": arguments.folder, "progress": True}
    rows = jostle.sweep(column(arguments.grains), {"bodies.grains.friction": frictions}, round(1.2 / TIME_STEP), **options)
    for row in rows:
        print(f"friction {row['bodies.grains.friction']:.3f}:", row["error"] or f"{row['angle']:.1f} degrees")
    angles = numpy.maximum.accumulate([row.get("angle", math.nan) for row in rows])
    if not angles[0] <= arguments.angle <= angles[-1]:
        raise SystemExit(f"no friction that was tried gives {arguments.angle:g} degrees: change the rolling friction or the shape")
    print(f"{arguments.angle:g} degrees takes a friction of {numpy.exp(numpy.interp(arguments.angle, angles, numpy.log(frictions))):.2f}")


if __name__ == "__main__":
    main()
