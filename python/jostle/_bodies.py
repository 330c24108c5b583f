"""The part of a simulation that reads, makes and changes bodies."""

import re
import warnings
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy
from numpy.typing import ArrayLike

from . import _engine
from ._checks import (
    UNTURNED,
    Doubles,
    Ids,
    Singles,
    advice,
    array_of,
    as_json,
    choice,
    flag_rows,
    id_list,
    rows,
    shape_keys,
    vector,
    whole,
    whole_rows,
)
from ._records import Properties, States
from .errors import SimulationWarning, UnknownIdError

# The keys that can differ from body to body, each with its width.
SIZES = {"radius": 1, "half_height": 1, "half_extents": 3, "inertia": 3, "centre_of_mass": 3}
START = {"position": 3, "rotation": 4, "linear_velocity": 3, "angular_velocity": 3}
FLAGS = {"sensor": 1, "contact_events": 1, "contact_force": 1, "lock_rotation": 3}
AMOUNTS = ["density", "mass", "friction", "restitution", "rolling_friction", "linear_damping", "angular_damping", "gravity_scale"]
CHANGEABLE = {**dict.fromkeys([*AMOUNTS, "tag", "groups", "collides_with", "hit_speed"], 1), "surface_velocity": 3, **FLAGS, **SIZES}
WIDTHS = {"world": 1, **START, **CHANGEABLE}
NOT_IN_FILES = ("sensor", "contact_events", "contact_force", "hit_speed")


def column(key: str, value: ArrayLike, count: int) -> Doubles:
    if key == "tag":
        return numpy.hstack(numpy.divmod(whole_rows(key, value, count, 2**64 - 1), numpy.uint64(2**32))).astype(float)
    if key in ("world", "groups", "collides_with"):
        return whole_rows(key, value, count).astype(float)
    if key == "colour":
        if not (isinstance(value, str) and re.fullmatch("#[0-9a-fA-F]{6}", value)):
            raise ValueError(f'`colour` must be # and six hexadecimal digits, such as "#c04020", not {value!r}')
        return rows(key, list(bytes.fromhex(value[1:])), count, 3)
    if key in FLAGS:
        return flag_rows(key, value, count, WIDTHS[key]).astype(float, order="C")
    return rows(key, value, count, WIDTHS[key])


def chosen(ids: ArrayLike | None) -> Ids | None:
    return None if ids is None else id_list(ids)


class Bodies:
    """Where `ids` may be left out, it means every body that is not static, by number. A value may be one for all, or one
    for each id. A change is made whole or not at all.
    """

    _engine: _engine.Engine

    def ids(self, *, static: bool = False) -> Ids:
        """The ids of the bodies that are not static, or with `static` of all, by number."""
        return self._engine.ids(static)

    def named(self, name: str) -> Ids:
        """The ids of the bodies that the scene gives this name, in every world. Sinks, fills and emitters have none."""
        names = dict(self._engine.names())
        if name not in names:
            raise UnknownIdError(f"no body has the name {name!r}; {advice(name, names)}")
        return names[name]

    def positions(self, ids: ArrayLike | None = None) -> Doubles:
        """Each body's origin in m, of shape (n, 3)."""
        return self._engine.read("positions", chosen(ids))

    def rotations(self, ids: ArrayLike | None = None) -> Singles:
        """Each body's quaternion `[x, y, z, w]`, of shape (n, 4)."""
        return self._engine.read("rotations", chosen(ids))

    def linear_velocities(self, ids: ArrayLike | None = None) -> Singles:
        """The velocity of each centre of mass in m/s, of shape (n, 3)."""
        return self._engine.read("linear_velocities", chosen(ids))

    def angular_velocities(self, ids: ArrayLike | None = None) -> Singles:
        """Each body's spin about the world's axes in rad/s, of shape (n, 3)."""
        return self._engine.read("angular_velocities", chosen(ids))

    def states(self, ids: ArrayLike | None = None) -> States:
        """All the columns of the state, in one read."""
        return States(**self._engine.states(chosen(ids)))

    def properties(self, ids: ArrayLike | None = None) -> Properties:
        """Each body's number, entry, world, tag, mass, size and surface."""
        return Properties(**self._engine.properties(chosen(ids)))

    def add_bodies(self, **keys: Any) -> Ids:
        """Adds the bodies of one entry of a scene's `bodies`, and gives their ids.

        An array with one more dimension than its key has in a file makes a body for each row:
        `add_bodies(shape="sphere", radius=0.1, position=points)`. Beside a file's keys it takes `sensor`, `contact_events`,
        `contact_force` and `hit_speed`. Names, emitters, sinks and times belong in a scene.
        """
        arrays = {key: array_of(key, keys[key], "fiub", "numbers") for key in keys if key in WIDTHS}
        arrays = {key: array for key, array in arrays.items() if array.ndim > (WIDTHS[key] > 1)}
        count = len(next(iter(arrays.values()))) if arrays else None
        if count == 0:
            return numpy.zeros(0, numpy.int64)
        columns = [(key, column(key, keys[key], count or 1)) for key in keys if key in arrays or key in NOT_IN_FILES]
        first = {key: arrays[key][0] if key in arrays else keys[key] for key in keys if key not in NOT_IN_FILES}
        ids, doubts = self._engine.add_bodies(as_json(first), count, columns)
        for doubt in doubts:
            warnings.warn(doubt, SimulationWarning, stacklevel=2)
        return ids

    def remove_bodies(self, ids: ArrayLike) -> None:
        """Takes bodies out, with their joints. Their ids never name another body."""
        self._engine.act("remove", id_list(ids))

    def modify_bodies(self, ids: ArrayLike, **keys: ArrayLike) -> None:
        """Changes `mass`, `density`, `friction`, `restitution`, `rolling_friction`, the dampings, `gravity_scale`,
        `surface_velocity`, `lock_rotation`, `groups`, `collides_with`, `tag`, `sensor`, `contact_events`, `contact_force`,
        `hit_speed`, `radius`, `half_height`, `half_extents`, `inertia`, `centre_of_mass` or `colour`. A new `position`,
        `rotation` or velocity takes effect at once, and is what a `reset` goes back to.
        """
        ids = id_list(ids)
        for key in keys:
            choice("key to change", key, [*CHANGEABLE, *START, "colour"])
        self._engine.modify_bodies(ids, [(key, column(key, value, len(ids))) for key, value in keys.items()])

    def set_shape(self, ids: ArrayLike, shape: Mapping[str, Any]) -> None:
        """Gives the bodies another shape and its look, such as `{"shape": "mesh", "file": "cup.glb"}`. Their origins and joints
        stay where they are.
        """
        self._engine.reshape(id_list(ids), shape_keys(shape))

    def scale_bodies(self, ids: ArrayLike, factors: ArrayLike) -> None:
        """Makes the bodies so many times as large, about their origins and at the same density."""
        ids = id_list(ids)
        self._engine.scale(ids, rows("factors", factors, len(ids), 1))

    def set_kind(self, ids: ArrayLike, kind: Literal["dynamic", "kinematic", "static"]) -> None:
        """Changes what moves the bodies. They keep their poses and joints."""
        choice("kind", kind, ("dynamic", "kinematic", "static"))
        self._engine.act(kind, id_list(ids))

    def wake(self, ids: ArrayLike) -> None:
        """Wakes the bodies, and all that sleep with them."""
        self._engine.act("wake", id_list(ids))

    def _change(self, change: str, ids: ArrayLike, **values: ArrayLike) -> None:
        ids = id_list(ids)
        parts = [rows(name, value, len(ids), 4 if name == "rotations" else 3) for name, value in values.items()]
        self._engine.change(change, ids, numpy.hstack(parts))

    def set_poses(self, ids: ArrayLike, positions: ArrayLike, rotations: ArrayLike = UNTURNED) -> None:
        """Puts the bodies there at once, through anything. They keep their velocities."""
        self._change("poses", ids, positions=positions, rotations=rotations)

    def move_to(self, ids: ArrayLike, positions: ArrayLike, rotations: ArrayLike = UNTURNED) -> None:
        """Moves kinematic bodies there smoothly during the next step. They push what is in their way."""
        self._change("targets", ids, positions=positions, rotations=rotations)

    def set_linear_velocities(self, ids: ArrayLike, velocities: ArrayLike) -> None:
        """Sets the velocities of the centres of mass, m/s."""
        self._change("linear_velocities", ids, velocities=velocities)

    def set_angular_velocities(self, ids: ArrayLike, velocities: ArrayLike) -> None:
        """Sets the spins about the world's axes, rad/s."""
        self._change("angular_velocities", ids, velocities=velocities)

    def apply_forces(self, ids: ArrayLike, forces: ArrayLike, points: ArrayLike | None = None) -> None:
        """Adds forces in N for the next step alone, through the centres of mass or at `points` in world space."""
        if points is None:
            self._change("forces", ids, forces=forces)
        else:
            self._change("forces_at", ids, forces=forces, points=points)

    def apply_torques(self, ids: ArrayLike, torques: ArrayLike) -> None:
        """Adds torques in N m, about the world's axes, for the next step alone."""
        self._change("torques", ids, torques=torques)

    def apply_impulses(self, ids: ArrayLike, impulses: ArrayLike, points: ArrayLike | None = None) -> None:
        """Adds impulses in N s at once, through the centres of mass or at `points` in world space."""
        if points is None:
            self._change("impulses", ids, impulses=impulses)
        else:
            self._change("impulses_at", ids, impulses=impulses, points=points)

    def apply_angular_impulses(self, ids: ArrayLike, impulses: ArrayLike) -> None:
        """Adds angular impulses in N m s, about the world's axes, at once."""
        self._change("angular_impulses", ids, impulses=impulses)

    def apply_blast(self, centre: ArrayLike, radius: float, speed: float, *, world: int = 0) -> None:
        """Throws bodies away from `centre`: at `speed` m/s there, and less and less out to `radius` m."""
        self._engine.blast(vector("centre", centre), radius, speed, whole("world", world, most=2**32 - 1))

    def add_field(self, **keys: Any) -> None:
        """Adds one entry of a scene's `fields`: `add_field(type="blast", position=(0, 1, 0), radius=5, impulse=2000)`."""
        self._engine.put_fields([as_json(keys)], False)

    def set_fields(self, fields: Iterable[Mapping[str, Any]]) -> None:
        """Replaces all wind, water and blasts that are still to come, from the next step on."""
        self._engine.put_fields([as_json(keys) for keys in fields], True)
