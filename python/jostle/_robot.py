"""One robot of a scene, in all of its worlds."""

import math
from contextlib import suppress
from typing import Any

import numpy
from numpy.typing import ArrayLike, NDArray

from . import _engine
from ._checks import Doubles, Ids, Singles, array_of, whole
from ._robot_state import RobotState, frame_index
from .errors import UnknownIdError

Worlds = NDArray[numpy.uintp]

# The least and the most of each thing that may differ by world.
VARIABLE = {"mass_scale": (1e-6, 1e6), "gain_scale": (0.0, 1e6), "friction": (0.0, 1e9), "gravity_scale": (-1e9, 1e9)}


def table(name: str, value: ArrayLike, count: int, width: int) -> NDArray[Any]:
    """Of shape (count, width), from one number or one row for all, or from a row for each."""
    array = array_of(name, value, "fiub", "real numbers")
    if array.shape not in ((), (width,), (count, width)):
        raise ValueError(f"`{name}` must have the shape {(count, width)}, or {(width,)} for all, not {array.shape}")
    return numpy.broadcast_to(array, (count, width))


def check_variation(key: str, values: NDArray[Any]) -> None:
    least, most = VARIABLE[key]
    if not ((values >= least) & (values <= most)).all():
        raise ValueError(f"`{key}` must be from {least:g} to {most:g}")


class Robot:
    """A robot from a URDF or an MJCF file, with a row for each world. `Simulation.robot` gives it.

    Where a call takes `worlds`, that is a list of them or a mask, and by default all.

    Attributes:
        links, sites, joints, actuators: Their names in the file, in its order. The joints are its hinges and sliders.
        link_ids, joint_ids: For the simulation's own calls, of shape (worlds, links) and (worlds, joints). A link with no
            joint may share its parent's body.
        link_masses: As the file has them, kg.
        control_ranges: Of shape (actuators, 2). They are infinite where the file gives none.
        joint_addresses, root_addresses: Where each of the joints, and each free joint, begins in `qpos` and in `qvel`.
    """

    def __init__(self, engine: _engine.Engine, name: str) -> None:
        self.name, self._engine, self._driver = name, engine, _engine.Driver(engine, name)
        self.links, self.sites, self.joints, self.actuators = (tuple(names) for names in self._driver.names())
        self._lengths, arrays = self._driver.layout()
        self.link_ids: Ids = arrays["link_ids"]
        self.joint_ids: Ids = arrays["joint_ids"]
        self.link_masses: Doubles = arrays["link_masses"]
        self.control_ranges: Singles = arrays["control_ranges"]
        self.joint_addresses: Ids = arrays["joint_addresses"]
        self.root_addresses: Ids = arrays["root_addresses"]
        self._all = numpy.arange(len(self.link_ids), dtype=numpy.uintp)
        self._gains = numpy.ones((len(self._all), len(self.actuators)), numpy.float32)
        # The last reading, and the last one of an earlier step.
        self._readings: list[_engine.Reading | None] = [None, None]

    def __repr__(self) -> str:
        return f"<jostle.Robot {self.name!r} of {len(self.links)} links and {len(self.actuators)} actuators, in {len(self._all)} worlds>"

    def _chosen(self, worlds: ArrayLike | None) -> Worlds:
        if worlds is None:
            return self._all
        array, count = array_of("worlds", worlds, "iub", "whole numbers or a mask"), len(self._all)
        if array.dtype == bool:
            if array.shape != (count,):
                raise ValueError(f"a mask of `worlds` must have the shape ({count},), not {array.shape}")
            return numpy.flatnonzero(array).astype(numpy.uintp)
        if array.ndim > 1 or ((array < 0) | (array >= count)).any():
            raise ValueError(f"`worlds` must be one number or a list of them, each from 0 to {count - 1}")
        return array.astype(numpy.uintp).reshape(-1)

    def _note_reset(self, mask: NDArray[numpy.bool_] | None) -> None:
        self._driver.note_reset(self._engine, mask)

    def _forget(self) -> None:
        """After a rollback, what was read and placed lies in another past. The accelerometers count from the present."""
        was_read, self._readings = self._readings[0] is not None, [None, None]
        # If a part of it had been removed by then, its next call says so.
        with suppress(UnknownIdError):
            self._driver = _engine.Driver(self._engine, self.name)
            self.vary(gain_scale=self._gains)
            if was_read:
                self.read()

    def set_controls(self, controls: ArrayLike, worlds: ArrayLike | None = None) -> None:
        """Gives each actuator a control, of shape (worlds, actuators). It holds until it is changed, through resets too."""
        chosen = self._chosen(worlds)
        values = table("controls", controls, len(chosen), len(self.actuators))
        self._driver.set(self._engine, "controls", chosen, values.astype(numpy.float32, copy=False))

    def set_state(self, qpos: ArrayLike, qvel: ArrayLike = 0, worlds: ArrayLike | None = None) -> None:
        """Puts the robots into a state at once, laid out as `RobotState` has it. A joint that follows others goes where
        they put it.
        """
        chosen = self._chosen(worlds)
        positions, velocities = table("qpos", qpos, len(chosen), self._lengths[0]), table("qvel", qvel, len(chosen), self._lengths[1])
        self._driver.set_state(self._engine, chosen, positions.astype(float, copy=False), velocities.astype(float, copy=False))

    def vary(
        self,
        worlds: ArrayLike | None = None,
        *,
        mass_scale: ArrayLike | None = None,
        gain_scale: ArrayLike | None = None,
        friction: ArrayLike | None = None,
        gravity_scale: ArrayLike | None = None,
    ) -> None:
        """Makes worlds differ, until this is called again. Each value is one for all, or one for each world.

        Args:
            mass_scale: A factor on the file's masses and inertias. It may have the shape (worlds, links).
            gain_scale: One on its actuators' gains, from the next controls on. It may have the shape (worlds, actuators).
            friction: The coefficient of every body in the world, the ground too.
            gravity_scale: A factor on the gravity that those feel.
        """
        chosen, columns = self._chosen(worlds), {}
        given = zip(VARIABLE, (mass_scale, gain_scale, friction, gravity_scale), (len(self.links), len(self.actuators), 1, 1), strict=True)
        for key, value, width in given:
            if value is not None:
                array = array_of(key, value, "fiu", "real numbers")
                if array.shape not in ((), (len(chosen),), (len(chosen), width)):
                    raise ValueError(f"`{key}` must be a number, or have the shape {(len(chosen),)} or {(len(chosen), width)}, not {array.shape}")
                check_variation(key, array)
                columns[key] = numpy.broadcast_to(array[:, None] if array.ndim == 1 else array, (len(chosen), width)).astype(numpy.float32)
        for key, values in columns.items():
            self._driver.set(self._engine, key, chosen, values)
        if "gain_scale" in columns:
            self._gains[chosen] = columns["gain_scale"]

    def measure_contacts(self, on: bool = True) -> None:
        """Has the contact forces on the links measured from the next step on, or no longer. That slows the steps."""
        self._driver.measure_contacts(self._engine, on)

    def read(self) -> RobotState:
        """Everything but rays, for one wait for the GPU."""
        reading, [last, earlier] = self._driver.read(self._engine), self._readings
        self._readings = [reading, earlier if last is None or last.time() == reading.time() else last]
        return RobotState(reading, self._readings[1], self.links + self.sites, len(self.links), self._lengths[0])

    def lidar(self, frame: str, directions: ArrayLike | int, *, reach: float = 100.0, sees_robot: bool = True) -> Singles:
        """How far each ray goes from the origin of a link or a site, in m, of shape (worlds, rays). Beyond `reach` it is infinite.

        `directions` are in its axes, of shape (rays, 3). A number stands for a ring of so many, which turns from x about z.
        The rays pass through the frame's own link and those fixed to it, and unless `sees_robot` through the whole robot.
        """
        if not numpy.ndim(directions):
            angles = numpy.linspace(0, 2 * math.pi, whole("directions", directions, 1, 2**24), endpoint=False)
            directions = numpy.column_stack([numpy.cos(angles), numpy.sin(angles), 0 * angles])
        rays = array_of("directions", directions, "fiu", "real numbers")
        if rays.ndim != 2 or rays.shape[1] != 3:
            raise ValueError(f"`directions` must be a number of rays, or have the shape (rays, 3), not {rays.shape}")
        return self._driver.ranges(self._engine, frame_index(self.links + self.sites, frame), rays.astype(numpy.float32), reach, sees_robot)

    def depth_image(
        self, frame: str, size: tuple[int, int] = (32, 24), *, field_of_view: float = math.pi / 2, reach: float = 100.0, sees_robot: bool = True
    ) -> Singles:
        """What a pinhole camera on a link or a site sees, of shape (worlds, height, width), for a `size` of (width, height).

        It looks along the frame's x, with z up in the image, and `field_of_view` is from side to side, in rad. A pixel has
        its depth along x in m, or infinity beyond `reach`. Each is a ray, as a `lidar` has them.
        """
        if numpy.shape(size) != (2,):
            raise ValueError(f"`size` must be (width, height), not {size!r}")
        width, height = (whole("size", length, 1, 4096) for length in size)
        if not 0 < field_of_view < math.pi:
            raise ValueError(f"`field_of_view` must be between 0 and pi, in rad, not {field_of_view}")
        if not reach >= 0:
            raise ValueError(f"`reach` must not be negative, as {reach} is")
        pitch = 2 * math.tan(field_of_view / 2) / width
        left, up = numpy.meshgrid(*(pitch * ((length - 1) / 2 - numpy.arange(length)) for length in (width, height)))
        rays = numpy.column_stack([numpy.ones(left.size), left.ravel(), up.ravel()])
        slants = numpy.linalg.norm(rays, axis=1).astype(numpy.float32)
        depths: Singles = self.lidar(frame, rays, reach=reach * float(slants.max()), sees_robot=sees_robot) / slants
        depths[depths > reach] = numpy.inf
        return depths.reshape(-1, height, width)
