"""What a simulation's questions are answered with. Arrays have a row for each body, joint, ray or contact."""

from dataclasses import dataclass
from typing import Literal

import numpy
from numpy.typing import NDArray

from ._checks import Doubles, Flags, Ids, Singles


@dataclass(frozen=True, kw_only=True, eq=False)
class States:
    """Bodies at one moment. Positions are of the origin (m), and velocities of the centre of mass, in world axes (m/s, rad/s).

    A body is set aside if it has left the world or turned non-finite.
    """

    ids: Ids
    positions: Doubles
    rotations: Singles
    linear_velocities: Singles
    angular_velocities: Singles
    asleep: Flags
    set_aside: Flags


@dataclass(frozen=True, kw_only=True, eq=False)
class Properties:
    """What bodies are. A number is the body's in output files, and an entry is the index in the scene's `bodies` that made it,
    or -1. A radius is that of the sphere around the body (m), and masses are in kg.
    """

    ids: Ids
    numbers: Ids
    entries: Ids
    worlds: Ids
    tags: NDArray[numpy.uint64]
    dynamic: Flags
    masses: Doubles
    radii: Singles
    frictions: Singles
    restitutions: Singles


@dataclass(frozen=True, kw_only=True, eq=False)
class JointReadings:
    """Each joint's coordinate (rad or m) and its speed, the effort along that (N m or N), and the whole force and torque on
    the second body. Ball joints have a twist, and wheels a steering angle and a travel of their suspension.
    """

    coordinates: Singles
    speeds: Singles
    efforts: Singles
    forces: Singles
    torques: Singles
    twists: Singles
    steerings: Singles
    suspensions: Singles


@dataclass(frozen=True, kw_only=True, eq=False)
class Hits:
    """What each ray or shape meets first. A miss has the id -1, an infinite distance, and NaN for its point and normal.

    `parts` has the index of the triangle or the part that was met, or -1 for a convex shape.
    """

    ids: Ids
    distances: Singles
    points: Singles
    normals: Singles
    parts: Ids


@dataclass(frozen=True, kw_only=True, eq=False)
class Contacts:
    """Each contact's two ids, its point and overlap (m), and its normal and its force (N) on the first body."""

    ids: Ids
    points: Doubles
    normals: Singles
    overlaps: Singles
    forces: Singles


@dataclass(frozen=True, kw_only=True, eq=False)
class ContactForces:
    """The sums of each body's contact forces along their normals and across them (N), and their torque about its origin."""

    normal: Singles
    friction: Singles
    torque: Singles


@dataclass(frozen=True, eq=False)
class Totals:
    """Sums over the dynamic bodies, in kg, J, kg m/s and kg m²/s."""

    awake: int
    mass: float
    kinetic_energy: float
    potential_energy: float
    momentum: Doubles
    angular_momentum: Doubles


@dataclass(frozen=True, kw_only=True, eq=False)
class WallMap:
    """The loads on a mesh over `duration` seconds: each triangle's corners in the body's axes, its mean pressure and shear
    (Pa), and its wear, as normal force times sliding distance over area (J/m²).
    """

    duration: float
    triangles: Singles
    pressure: Singles
    shear: Singles
    wear: Singles


@dataclass(frozen=True, kw_only=True)
class Event:
    """Something that happened in a step. Fields that its kind lacks are `None`. A sensor is the first of its `bodies`."""

    kind: Literal["contact_began", "contact_ended", "hit", "sensor_entered", "sensor_left", "joint_broke"]
    step: int
    bodies: tuple[int, int] | None
    joint: int | None
    point: tuple[float, float, float] | None
    normal: tuple[float, float, float] | None
    impulse: float | None
    speed: float | None
    force: float | None
    torque: float | None
