"""The part of a simulation that makes, drives and reads joints."""

from typing import Any

from numpy.typing import ArrayLike

from . import _engine
from ._checks import Flags, Ids, as_json, choice, id_list, one_id, rows
from ._records import JointReadings
from .errors import UnknownIdError

# Each with its width. A motor's force comes before its speed, which needs one.
CHANGEABLE = {
    "force": 1, "armature": 1, "friction": 1, "passive_spring": 3,
    **dict.fromkeys(["max_motor_force", "motor_speed", "stiffness", "damping", "target", "steering_angle"], 1),
    "limits": 2, "twist_limits": 2, "break_force": 1, "break_torque": 1,
}


class Joints:
    """Joints have ids of their own. Where they may be left out, all joints are meant."""

    _engine: _engine.Engine

    def joints(self, name: str | None = None) -> Ids:
        """The ids of all joints, or of those with this name: in a batch, one for each world."""
        ids = self._engine.joints(name)
        if name is not None and not len(ids):
            raise UnknownIdError(f"no joint has the name {name!r}")
        return ids

    def add_joint(self, type: str, first: ArrayLike, second: ArrayLike, **keys: Any) -> int:
        """Joins two bodies as they stand now, and gives the joint's id. It takes the keys of a scene's `joints`:
        `add_joint("hinge", post, door, anchor=[0, 1, 0], axis=[0, 1, 0])`. For a coupling, call `couple_joint`.
        """
        bodies = [one_id(first, "first"), one_id(second, "second")]
        return self._engine.add_joint(as_json({**keys, "type": type, "bodies": []}), bodies)

    def remove_joints(self, ids: ArrayLike) -> None:
        """Takes joints out, and wakes their bodies."""
        self._engine.remove_joints(id_list(ids))

    def modify_joints(self, ids: ArrayLike, **keys: ArrayLike) -> None:
        """Changes a servo's `target`, or `motor_speed`, `max_motor_force`, `stiffness`, `damping`, `steering_angle`,
        `limits`, `twist_limits`, `break_force` or `break_torque`. It may be called in every step.

        A hinge or a slider also has a plain `force` or torque, which holds, an `armature`, a dry `friction`, and a
        `passive_spring` of (stiffness, damping, coordinate at rest).
        """
        ids = id_list(ids)
        for key in keys:
            choice("key to change", key, CHANGEABLE)
        columns = [(key, rows(key, keys[key], len(ids), width)) for key, width in CHANGEABLE.items() if key in keys]
        self._engine.modify_joints(ids, columns)

    def couple_joint(self, follower: ArrayLike, leaders: ArrayLike, ratios: ArrayLike = 1, offset: float = 0) -> None:
        """Keeps a hinge's or a slider's coordinate at `offset` plus the sum of each leader's times its ratio, as gears would.
        With no leaders, it ends that.
        """
        ids = id_list(leaders, "leaders")
        self._engine.couple_joint(one_id(follower, "follower"), ids, rows("ratios", ratios, len(ids)).ravel().tolist(), offset)

    def read_joints(self, ids: ArrayLike | None = None) -> JointReadings:
        """How each joint stands, and what it carries."""
        return JointReadings(**self._engine.read_joints(self.joints() if ids is None else id_list(ids)))

    def broken(self, ids: ArrayLike | None = None) -> Flags:
        """Whether each joint has broken."""
        return self._engine.broken(self.joints() if ids is None else id_list(ids))
