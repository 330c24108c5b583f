"""Experiments on bulk solids, in the form of `experiments.py`."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy
from experiments import (
    DENSITY,
    DIAMETER,
    FLOOR,
    GRAVITY,
    TIME_STEP,
    VOLUME,
    Results,
    bead,
    beads,
)
from laboratory import Body, Laboratory
from matplotlib.axes import Axes
from rigs import Rig

# Half the period across a slice, m.
SLICE = 3 * DIAMETER


def block(low: list[float], high: list[float], count: int) -> Body:
    """Beads ±10% in a box."""
    half = (numpy.subtract(high, low) / 2).tolist()
    return bead(numpy.add(low, half).tolist(), fill={"half_extents": half, "count": count, "sizes": [0.9, 1.1]})


def surface(frames: list[numpy.ndarray], start: float, stop: float, width: float = 2 * DIAMETER) -> numpy.ndarray:
    """Along x, the mean height of the third-highest grain in each strip, which leaves out those in flight."""
    def top(points: numpy.ndarray, low: float, high: float) -> float:
        heights = numpy.sort(points[(points[:, 0] >= low) & (points[:, 0] < high), 1])
        return heights[max(-3, -len(heights))] if len(heights) else math.nan

    strips = pairwise(numpy.linspace(start, stop, round((stop - start) / width) + 1))
    return numpy.array([((low + high) / 2, numpy.nanmean([top(points, low, high) for points in frames])) for low, high in strips])


def degrees_of(outline: numpy.ndarray) -> float:
    return abs(math.degrees(math.atan(numpy.polyfit(outline[:, 0], outline[:, 1], 1)[0])))


def hopper(laboratory: Laboratory, axes: Axes) -> Results:
    grains = beads(5000, 0.05, 0.05)
    grains["position"][1] += 0.05
    cone, gate = laboratory.vessel([(0.0175, 0), (0.05, 0.05), (0.05, 0.25), (0.05, 0.45)]), laboratory.vessel([(0.001, -1e-4), (0.025, -1e-4)])
    rig = Rig("hopper", grains, [cone], ([-0.06, -0.03, -0.06], [0.06, 0.46, 0.06]), 2.0, [gate], 0.5)
    flows = {}
    for program, film in rig.in_both(laboratory).items():
        times, left = numpy.array(film.times), numpy.array([(points[:, 1] > 0).sum() for points in film.positions]) * DENSITY * VOLUME
        flows[program] = -numpy.polyfit(times[times > 0.75], left[times > 0.75], 1)[0]
        axes.plot(times, left, label=program)
    axes.set(title="Hopper", xlabel="time, s", ylabel="mass left, kg")
    yield "Hopper's discharge against LIGGGHTS, kg/s", flows["Jostle"], flows["LIGGGHTS"], 0.1 * flows["LIGGGHTS"]


def ledge(laboratory: Laboratory) -> Rig:
    """A bed against a wall runs out over a low lip, and leaves a slope."""
    def sheet(outline: list[tuple[float, float]]) -> Body:
        # LIGGGHTS fails on triangles that are much longer than a period.
        pieces = [numpy.linspace(start, end, round(math.dist(start, end) / 0.01), endpoint=False) for start, end in pairwise(outline)]
        return laboratory.mesh(numpy.array([[(x, y, z) for x, y in [*numpy.vstack(pieces), outline[-1]]] for z in (-SLICE, SLICE)]))

    tray, gate = sheet([(0, 0.3), (0, 0), (0.15, 0), (0.15, 0.01)]), sheet([(0.15, 0.0101), (0.15, 0.3)])
    grains = block([0, 0, -SLICE], [0.15, 0.29, SLICE], 5200)
    return Rig("heap", grains, [tray], ([-0.01, -0.02, -SLICE], [0.2, 0.31, SLICE]), 3.5, [gate], 0.4, is_periodic_in_z=True)


def heap(laboratory: Laboratory, axes: Axes) -> Results:
    angles = {}
    for program, film in ledge(laboratory).in_both(laboratory).items():
        angles[program] = degrees_of(surface(film.positions[-1:], 0.02, 0.14))
        axes.plot(*1e3 * surface(film.positions[-1:], 0, 0.15).T, "o-", label=program)
    axes.set(title="Heap", xlabel="from the wall, mm", ylabel="height, mm")
    yield "Heap's angle against LIGGGHTS, degrees", angles["Jostle"], angles["LIGGGHTS"], 0.1 * angles["LIGGGHTS"]


def drum(laboratory: Laboratory, axes: Axes) -> Results:
    shell, angles = laboratory.vessel([(0.08, -SLICE), (0.08, SLICE)], "z", 64), {}
    grains = block([-0.056, -0.056, -SLICE], [0.056, 0.056, SLICE], 1800)
    rig = Rig("drum", grains, [shell], ([-0.09, -0.09, -SLICE], [0.09, 0.09, SLICE]), 4.0, is_periodic_in_z=True, spin=math.tau / 3)
    for program, film in rig.in_both(laboratory).items():
        outline = surface(film.positions[len(film.positions) // 2:], -0.04, 0.06)
        angles[program] = degrees_of(outline)
        axes.plot(*1e3 * outline.T, "o-", label=program)
    axes.set(title="Drum at 20 rpm", xlabel="from the axis, mm", ylabel="height, mm")
    yield "Drum's dynamic angle against LIGGGHTS, degrees", angles["Jostle"], angles["LIGGGHTS"], 0.1 * angles["LIGGGHTS"]


def measured_drum(laboratory: Laboratory, axes: Axes) -> Results:
    # Alizadeh, Dubé, Bertrand and Chaouki (2013): the depth below the axis (mm), and the speed down the slope (m/s).
    depths = numpy.array([33, 37, 41, 45, 49, 54, 59, 65, 71, 77, 84, 91, 101, 113])
    measured = numpy.array([0.317, 0.297, 0.254, 0.195, 0.155, 0.091, 0.013, -0.040, -0.083, -0.105, -0.120, -0.128, -0.136, -0.141])
    diameter, half, spin = 0.003, 0.006, 11.6 * math.tau / 60
    shell = laboratory.vessel([(0.12, -half), (0.12, half)], "z", 128, name="shell", material="wall", kind="kinematic", angular_velocity=[0, 0, spin])
    fill = {"half_extents": [0.12, 0.12, half], "count": 7536, "inside": "shell", "sizes": [0.98, 1.02]}
    grains = {**bead([0, 0, 0], fill=fill, material="glass"), "radius": diameter / 2}
    pairs = [{"materials": ["glass", "glass"], "friction": 0.3, "restitution": 0.97},
             {"materials": ["glass", "wall"], "friction": 0.35, "restitution": 0.85, "rolling_friction": 0.3}]
    film = laboratory.run([shell, grains], 3.6, math.sqrt(diameter) / 60, pairs, periodic={"z": [-half, half]}).film
    late = slice(len(film.times) // 2, None)
    angle = degrees_of(surface(film.positions[late], -0.04, 0.07, 2 * diameter))
    downhill, outward = (numpy.array([-math.cos(turn), -math.sin(turn), 0]) for turn in (math.radians(angle), math.radians(angle + 90)))
    points, speeds = numpy.concatenate(film.positions[late]), numpy.concatenate(film.velocities[late]) @ downhill
    found = numpy.array([speeds[(abs(points @ downhill) < 0.01) & (abs(points @ outward - depth / 1e3) < diameter)].mean() for depth in depths])
    axes.plot(measured, -depths, "kx", label="measured")
    axes.plot(found, -depths, "o-", label="Jostle")
    axes.set(title="Drum of 240 mm at 11.6 rpm", xlabel="speed down the slope, m/s", ylabel="from the axis, mm")
    yield "Measured drum: dynamic angle, degrees", angle, 27, 2.7
    yield "Measured drum: depth at which the flow turns, mm", numpy.interp(0, -found, depths), 60, 6
    yield "Measured drum: RMS error of the speeds, over the greatest", math.sqrt(((found - measured) ** 2).mean()) / measured.max(), 0, 0.15


def janssen_load(laboratory: Laboratory, axes: Axes) -> Results:
    radius, counts, poured_by, bodies = 0.025, [150, 300, 600, 1000, 1600, 2400, 3600], 0.9, []
    tube = laboratory.vessel([(radius, -0.05), (radius, 0.9)], friction=0.125)
    piston = {**FLOOR, "kind": "kinematic", "motion": [{"start_at": poured_by, "linear_velocity": [0, -0.005, 0]}]}
    for world, count in enumerate(counts):
        bodies += [{**piston, "name": f"floor {world}", "world": world}, {**tube, "name": f"wall {world}", "world": world},
                   beads(count, radius, 0.1, world=world)]
    outcome = laboratory.run(bodies, poured_by + 1.2, TIME_STEP)
    weights = numpy.array([GRAVITY * masses.sum() for masses in numpy.split(outcome.last["mass"], numpy.cumsum(counts)[:-1])])

    def loads(name: str, start: float, stop: float) -> numpy.ndarray:
        rows = (outcome.log["time_s"] > start) & (outcome.log["time_s"] < stop)
        return numpy.array([-outcome.log[f"load_y_N[{name} {world}]"][rows].mean() for world in range(len(counts))])

    floors, walls = (loads(name, poured_by + 0.4, math.inf) for name in ("floor", "wall"))
    levels, poured = numpy.linspace(0.05, 6, 1200), numpy.linspace(0, weights[-1])
    errors, level = min((abs(level * (1 - numpy.exp(-weights / level)) / floors - 1).max(), level) for level in levels)
    axes.plot(poured, level * (1 - numpy.exp(-poured / level)), "k-", label="Janssen's curve, fitted")
    axes.plot(weights, floors, "o", label="floor, sinking")
    axes.plot(weights, loads("floor", poured_by - 0.1, poured_by), "s", label="floor, as poured")
    axes.set(title="Load in a silo", xlabel="weight poured, N", ylabel="load, N")
    # The level is the weight of a column as high as R / (2 μ K).
    ratio = 0.6 * DENSITY * GRAVITY * math.pi * radius**3 / (2 * 0.25 * level)
    yield "Janssen: worst relative error of the floor's load", errors, 0, 0.1
    yield "Janssen: ratio K of the stresses", ratio, 0.7, 0.3
    yield "Janssen: worst relative error of floor and wall against the weight", abs((floors + walls) / weights - 1).max(), 0, 0.01


def friction_of_flow(inertial_number: numpy.ndarray) -> numpy.ndarray:
    """Jop, Forterre and Pouliquen (2006), for glass beads."""
    return 0.382 + (0.643 - 0.382) / (0.279 / inertial_number + 1)


def dense_flow(laboratory: Laboratory, axes: Axes) -> Results:
    length, width, count, packing = 10 * DIAMETER, 8 * DIAMETER, 1400, 0.58
    grid = {"count": [9, 1, 7], "spacing": [length / 9, 0, width / 7], "jitter": 0.3 * DIAMETER}
    base = {"kind": "static", "shape": "sphere", "radius": DIAMETER / 2, "grid": grid}
    grains = {**block([0, DIAMETER, 0], [length, 0.2, width], count), "linear_velocity": [0.2, 0, 0]}
    depth, slopes, numbers = count * VOLUME / (packing * length * width), numpy.radians([23, 25, 27]), []
    for slope in slopes:
        gravity = [GRAVITY * math.sin(slope), -GRAVITY * math.cos(slope), 0]
        bodies = [{**FLOOR, "position": [0, -DIAMETER / 4, 0]}, base, grains]
        film = laboratory.run(bodies, 6.0, TIME_STEP, gravity=gravity, periodic={"x": [0, length], "z": [0, width]}).film
        # From the mean of Bagnold's profile.
        numbers.append(2.5 * numpy.mean(film.velocities[-30:], axis=(0, 1))[0] * DIAMETER / math.sqrt(-packing * gravity[1] * depth**3))
    along = numpy.linspace(0.001, 1.1 * max(numbers))
    axes.plot(along, friction_of_flow(along), "k-", label="μ(I) for glass beads")
    axes.plot(numbers, numpy.tan(slopes), "o", label="Jostle")
    axes.set(title="Periodic chute", xlabel="inertial number I", ylabel="shear over pressure")
    yield "Dense flow: worst relative error of μ(I)", abs(numpy.tan(slopes) / friction_of_flow(numpy.array(numbers)) - 1).max(), 0, 0.1


def sticky_heap(laboratory: Laboratory, axes: Axes) -> Results:
    rig, bonds = replace(ledge(laboratory), restitution=0, seconds=3.0), [0, 1, 2, 4]
    # Two beads part at 1.5 π w d / 4.
    for_its_weight = DENSITY * VOLUME * GRAVITY / (1.5 * math.pi * DIAMETER / 4)
    angles = [degrees_of(surface(rig.in_jostle(laboratory, bond * for_its_weight)[0].positions[-1:], 0.04, 0.14)) for bond in bonds]
    axes.plot(bonds, angles, "o-", label="Jostle")
    axes.set(title="Heap with adhesion", xlabel="pull-off force over a bead's weight", ylabel="angle, degrees")
    yield "Adhesion: share of its increases that steepen the heap", float(numpy.mean(numpy.diff(angles) > 0)), 1, 0


BULK = [hopper, heap, drum, measured_drum, janssen_load, dense_flow, sticky_heap]
