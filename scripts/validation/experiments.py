"""Each experiment draws its plot, and yields a name, the value found, the value expected and the margin allowed."""

import math
from collections.abc import Iterator
from typing import Any

import numpy
from laboratory import Body, Laboratory
from matplotlib.axes import Axes

Results = Iterator[tuple[str, float, float, float]]
GRAVITY = 9.81
# Glass beads of 5 mm, and the time step that suits them.
DIAMETER, DENSITY = 0.005, 2500.0
TIME_STEP = math.sqrt(DIAMETER) / 60
VOLUME = math.pi / 6 * DIAMETER**3
FLOOR: Body = {"kind": "static", "shape": "plane"}


def bead(position: list[float], **keys: Any) -> Body:
    return {"shape": "sphere", "radius": DIAMETER / 2, "density": DENSITY, "position": position, **keys}


def beads(count: int, radius: float, spread: float = 0.0, **keys: Any) -> Body:
    """So many, loose in an upright cylinder that stands on y = 0."""
    largest = 1 + spread
    height = 1.15 * count * (1.05 * DIAMETER * largest) ** 3 / (math.pi * (radius - 0.7 * DIAMETER * largest) ** 2)
    fill = {"radius": radius, "half_height": height / 2, "count": count, "sizes": [1 - spread, largest]}
    return bead([0, height / 2 + 1e-4, 0], fill=fill, **keys)


def room(half: float, **keys: Any) -> list[Body]:
    """Four planes about the y axis."""
    root = math.sqrt(0.5)
    return [{**FLOOR, "position": [-x * half, 0, -z * half], "rotation": [z * root, 0, -x * root, root], **keys}
            for x, z in ((1, 0), (-1, 0), (0, 1), (0, -1))]


def impulse_law(laboratory: Laboratory, axes: Axes) -> Results:
    restitutions = numpy.linspace(0, 1, 11)
    bodies = [bead([x, 0, 0], mass=mass, linear_velocity=[speed, 0, 0], restitution=restitution, world=world)
              for world, restitution in enumerate(restitutions) for x, mass, speed in ((0, 1e-3, 2), (0.02, 3e-3, -1))]
    bodies = [{key: value for key, value in body.items() if key != "density"} for body in bodies]
    found = laboratory.run(bodies, 0.02, TIME_STEP, gravity=[0, 0, 0]).last["linear_velocity"][:, 0].reshape(-1, 2)
    impulses = (1 + restitutions) * 3 / (1 + 1 / 3)
    expected = numpy.column_stack([2 - impulses, -1 + impulses / 3])
    axes.plot(restitutions, expected, "k-", label=["j = -(1 + e) c / K", None])
    axes.plot(restitutions, found, "o", label=["light ball", "heavy ball"])
    axes.set(title="Head-on impact", xlabel="restitution", ylabel="velocity after, m/s")
    yield "Head-on impact: worst error over the approach speed", abs(found - expected).max() / 3, 0, 1e-3


def oblique_impact(laboratory: Laboratory, axes: Axes) -> Results:
    degrees, speed, friction = numpy.arange(5, 86, 5), 3.9, 0.092
    along, into = speed * numpy.sin(numpy.radians(degrees)), speed * numpy.cos(numpy.radians(degrees))
    bodies = [bead([0, 0.006, 0.02 * index], linear_velocity=[x, -y, 0], restitution=1, friction=friction)
              for index, (x, y) in enumerate(zip(along, into))]
    spins = -laboratory.run([{**FLOOR, "friction": friction}, *bodies], 0.03, TIME_STEP, gravity=[0, 0, 0]).last["angular_velocity"][:, 2]
    expected = 2.5 * numpy.minimum(2 * friction * into, 2 / 7 * along) / (DIAMETER / 2)
    axes.plot(degrees, expected, "k-", label="rigid-body theory")
    axes.plot(degrees, spins, "o", label="Jostle")
    axes.set(title="Oblique impact", xlabel="angle from the normal, degrees", ylabel="spin after, rad/s")
    yield "Oblique impact: worst relative error of the spin", abs(spins / expected - 1).max(), 0, 0.01


def close_packing(laboratory: Laboratory, axes: Axes) -> Results:
    half = 8.1 * DIAMETER
    grid = {"count": [12, 28, 12], "spacing": [1.3 * DIAMETER] * 3, "jitter": 0.14 * DIAMETER}
    bodies = [FLOOR, *room(half), bead([-7.15 * DIAMETER, 0.7 * DIAMETER, -7.15 * DIAMETER], friction=0, grid=grid)]
    points = laboratory.run(bodies, 0.9, TIME_STEP).last["position"] / DIAMETER

    def fraction(low: float, high: float) -> float:
        """In a box clear of the walls. A bead near one of its faces counts in part."""
        inside = numpy.minimum(points - [-5, low, -5], [5, high, 5] - points)
        return numpy.clip(inside + 0.5, 0, 1).prod(axis=1).sum() * math.pi / 6 / (100 * (high - low))

    heights = numpy.arange(1, 15, 0.5)
    axes.axhline(0.64, color="k", label="random close packing")
    axes.plot(heights, [fraction(height - 1, height + 1) for height in heights], "o", label="Jostle")
    axes.set(title="Frictionless beads", xlabel="height, diameters", ylabel="packing fraction", ylim=(0.4, 0.7))
    yield "Random close packing: fraction", fraction(3, 10), 0.64, 0.015


def haff_cooling(laboratory: Laboratory, axes: Axes) -> Results:
    side, pitch, restitution, spread = 14, 2.2 * DIAMETER, 0.9, 0.1
    random, half = numpy.random.default_rng(1), side * pitch / 2
    mirror = {"friction": 0, "restitution": 1}
    walls = [{**FLOOR, **mirror}, {**FLOOR, "position": [0, 2 * half, 0], "rotation": [1, 0, 0, 0], **mirror}, *room(half, **mirror)]
    gas = [bead(list((numpy.add(cell, 0.5) + random.uniform(-0.2, 0.2, 3)) * pitch - [half, 0, half]), friction=0,
                restitution=restitution, linear_velocity=list(random.normal(0, spread, 3))) for cell in numpy.ndindex(side, side, side)]
    density = side**3 / (2 * half - DIAMETER / 2) ** 3
    solid = density * VOLUME
    collisions = 4 * math.sqrt(math.pi) * density * DIAMETER**2 * spread * (1 - solid / 2) / (1 - solid) ** 3
    tau = 6 / ((1 - restitution**2) * collisions)
    log = laboratory.run(walls + gas, 2 * tau, TIME_STEP, gravity=[0, 0, 0]).log
    times, energies = log["time_s"] / tau, log["kinetic_energy_J"] / log["kinetic_energy_J"][0]
    axes.semilogy(times, (1 + times) ** -2, "k-", label="(1 + t / τ)⁻²")
    axes.semilogy(times[::8], energies[::8], "o", label="Jostle")
    axes.set(title="Haff's cooling law", xlabel="t / τ", ylabel="share of the energy left")
    yield "Haff's law: energy left at t = τ", numpy.interp(1, times, energies), 0.25, 0.025


def beverloo_discharge(laboratory: Laboratory, axes: Axes) -> Results:
    radius, openings, opens_at, flows = 0.055, numpy.array([0.029, 0.035, 0.043]), 0.35, []
    for opening in openings:
        silo = laboratory.vessel([(opening / 2, 0), (radius, 0), (radius, 0.45)])
        sink = {"name": "out", "sink": True, "shape": "plane", "position": [0, -0.03, 0]}
        log = laboratory.run([silo, {**FLOOR, "remove_at": opens_at}, sink, beads(11_000, radius, 0.05)], 1.45, TIME_STEP).log
        steady = log["time_s"] > opens_at + 0.25
        flows.append(numpy.polyfit(log["time_s"][steady], log["removed_kg[out]"][steady], 1)[0])
    widths = openings - 1.5 * DIAMETER
    law = 0.59 * DENSITY * math.sqrt(GRAVITY) * widths**2.5
    axes.loglog(1e3 * widths, 0.58 * law, "k-", label="C = 0.58, exponent 2.5")
    axes.loglog(1e3 * widths, flows, "o", label="Jostle")
    axes.minorticks_off()
    axes.set_xticks(1e3 * widths, [f"{1e3 * width:g}" for width in widths])
    axes.set_yticks([0.2, 0.3, 0.4, 0.6], ["0.2", "0.3", "0.4", "0.6"])

    axes.set(title="Beverloo's law", xlabel="opening less 1.5 diameters, mm", ylabel="flow, kg/s")
    yield "Beverloo's law: exponent", numpy.polyfit(numpy.log(widths), numpy.log(flows), 1)[0], 2.5, 0.15
    yield "Beverloo's law: C", numpy.mean(flows / law), 0.58, 0.1


EXPERIMENTS = [impulse_law, oblique_impact, close_packing, haff_cooling, beverloo_discharge]
