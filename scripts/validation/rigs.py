"""Runs the same grains between the same walls in Jostle and in LIGGGHTS."""

import math
import os
import subprocess
import time
from dataclasses import dataclass, field

import numpy
from experiments import DENSITY, DIAMETER, GRAVITY, TIME_STEP
from laboratory import FRAME, Body, Film, Laboratory

FRICTION, ROLLING_FRICTION = 0.5, 0.1
# The softest that LIGGGHTS takes without being told to, which is also the fastest, Pa.
MODULUS, POISSON = 5e6, 0.3
# A fifth of the time that Rayleigh's wave takes over a grain.
THEIR_STEP = 0.2 * math.pi * DIAMETER / 2 * math.sqrt(DENSITY * 2 * (1 + POISSON) / MODULUS) / (0.1631 * POISSON + 0.8766)


@dataclass
class Rig:
    name: str
    # A fill, and static meshes.
    grains: Body
    walls: list[Body]
    # The low and the high corner of a box that holds all. Grains that leave it are gone.
    box: tuple[list[float], list[float]]
    seconds: float
    # Meshes that are taken away at `opens_at`.
    gates: list[Body] = field(default_factory=list)
    opens_at: float = 0.0
    is_periodic_in_z: bool = False
    # Of the walls about z, rad/s.
    spin: float = 0.0
    restitution: float = 0.5

    def in_jostle(self, laboratory: Laboratory, adhesion: float = 0.0, seconds: float | None = None) -> tuple[Film, numpy.ndarray]:
        """The film, and the last radii."""
        turning = {"kind": "kinematic", "motion": [{"angular_velocity": [0, 0, self.spin]}]} if self.spin else {}
        solids = [*({**wall, **turning} for wall in self.walls), *({**gate, "remove_at": self.opens_at} for gate in self.gates)]
        sink = {"sink": True, "shape": "plane", "position": [0, self.box[0][1] - DIAMETER / 2, 0]}
        bodies = [*({**solid, "material": "wall"} for solid in solids), {**self.grains, "material": "glass"}, *([sink] if self.gates else [])]
        law = {"friction": FRICTION, "rolling_friction": ROLLING_FRICTION, "restitution": self.restitution}
        pairs = [{"materials": ["glass", "wall"], **law}, {"materials": ["glass", "glass"], "adhesion": adhesion, **law}]
        periodic = {"z": [self.box[0][2], self.box[1][2]]} if self.is_periodic_in_z else {}
        outcome = laboratory.run(bodies, self.seconds if seconds is None else seconds, TIME_STEP, pairs, periodic=periodic)
        return outcome.film, outcome.last["radius"]

    def script(self) -> str:
        """Hertz's and Mindlin's contacts, with the elastic and plastic spring against rolling."""
        law, every = "model hertz tangential history rolling_friction epsd2", round(FRAME / THEIR_STEP)
        lines = [
            "atom_style granular", "atom_modify map array", f"boundary f f {'p' if self.is_periodic_in_z else 'f'}", "newton off",
            "communicate single vel yes", "units si", "processors * 1 1", "read_data grains.data",
            f"neighbor {0.2 * DIAMETER} bin", "neigh_modify delay 0",
            f"fix modulus all property/global youngsModulus peratomtype {MODULUS}",
            f"fix poisson all property/global poissonsRatio peratomtype {POISSON}",
            f"fix bounce all property/global coefficientRestitution peratomtypepair 1 {self.restitution}",
            f"fix sliding all property/global coefficientFriction peratomtypepair 1 {FRICTION}",
            f"fix rolling all property/global coefficientRollingFriction peratomtypepair 1 {ROLLING_FRICTION}",
            f"pair_style gran {law}", "pair_coeff * *", f"timestep {FRAME / every}",
            f"fix weight all gravity {GRAVITY} vector 0 -1 0", "fix motion all nve/sphere",
            *(f"fix mesh{index} all mesh/surface file {mesh['file']} type 1" for index, mesh in enumerate(self.walls + self.gates)),
        ]

        def walls(count: int) -> str:
            return f"fix walls all wall/gran {law} mesh n_meshes {count} meshes {' '.join(f'mesh{index}' for index in range(count))}"

        lines += [walls(len(self.walls + self.gates)), "thermo 100000", "thermo_modify lost ignore"]
        if self.spin:
            lines += [f"fix turn{index} all move/mesh mesh mesh{index} rotate origin 0 0 0 axis 0 0 1 period {math.tau / self.spin}"
                      for index in range(len(self.walls))]
        lines += [f"dump film all custom {every} frame-*.txt x y z vx vy vz"]
        if self.gates:
            lines += [f"run {round(self.opens_at / FRAME) * every}", "unfix walls"]
            lines += [*(f"unfix mesh{len(self.walls) + index}" for index in range(len(self.gates))), walls(len(self.walls))]
        return "\n".join([*lines, f"run {round(self.seconds / FRAME) * every} upto", ""])

    def in_liggghts(self, laboratory: Laboratory) -> Film:
        """On two cores, from the places and sizes that Jostle's fill gives."""
        start, radii = self.in_jostle(laboratory, seconds=0)
        sides = [f"{low} {high} {axis}lo {axis}hi" for axis, low, high in zip("xyz", *self.box)]
        grains = [f"{index + 1} 1 {2 * radius} {DENSITY} {x} {y} {z}" for index, (radius, (x, y, z)) in enumerate(zip(radii, start.positions[0]))]
        folder = laboratory.folder
        (folder / "grains.data").write_text("\n".join(["Grains", "", f"{len(radii)} atoms", "1 atom types", *sides, "", "Atoms", "", *grains, ""]))
        (folder / "rig.in").write_text(self.script())
        command = ["mpirun", "-np", "2", *(["--allow-run-as-root"] if os.geteuid() == 0 else []), "--oversubscribe", "liggghts", "-in", "rig.in"]
        began = time.perf_counter()
        done = subprocess.run(command, cwd=folder, check=False, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"LIGGGHTS failed on the {self.name}:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        elapsed, paths = time.perf_counter() - began, sorted(folder.glob("frame-*.txt"), key=lambda path: int(path.stem[6:]))
        frames = [numpy.loadtxt(path, skiprows=9, ndmin=2) for path in paths]
        for path in paths:
            path.unlink()
        return Film([FRAME * index for index in range(len(frames))], [frame[:, :3] for frame in frames], [frame[:, 3:] for frame in frames], elapsed)

    def in_both(self, laboratory: Laboratory) -> dict[str, Film]:
        films = {"Jostle": self.in_jostle(laboratory)[0], "LIGGGHTS": self.in_liggghts(laboratory)}
        laboratory.timings.append((self.name, self.seconds, films["Jostle"].seconds, films["LIGGGHTS"].seconds))
        return films
