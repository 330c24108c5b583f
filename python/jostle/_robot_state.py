"""What a robot's sensors give at one moment."""

from functools import cached_property

from . import _engine
from ._checks import Doubles, advice
from .errors import UnknownIdError


def frame_index(frames: tuple[str, ...], name: str) -> int:
    """Among a robot's links and then its sites."""
    if not isinstance(name, str):
        raise TypeError(f"a link or a site is given by its name, not by {type(name).__name__}")
    if name not in frames:
        raise UnknownIdError(f"the robot has no link or site with the name {name!r}; {advice(name, [known for known in frames if known])}")
    return frames.index(name)


class RobotState:
    """A robot in every world at one moment. Each array has a row for each world, and is worked out when it is first used.

    Vectors are in world axes, unless said. Links are in the order of `Robot.links`, and joints in that of `Robot.joints`.
    """

    def __init__(
        self, reading: _engine.Reading, earlier: _engine.Reading | None, frames: tuple[str, ...], links: int, positions: int
    ) -> None:
        self._reading, self._earlier, self._frame_names, self._links, self._positions = reading, earlier, frames, links, positions

    @cached_property
    def _state(self) -> Doubles:
        return self._reading.column("state")

    @cached_property
    def _frames(self) -> Doubles:
        return self._reading.column("frames")

    @cached_property
    def _joint_loads(self) -> Doubles:
        return self._reading.column("joint_loads")

    @cached_property
    def _contact_loads(self) -> Doubles:
        return self._reading.column("contact_loads")

    @property
    def time(self) -> float:
        """The simulation's, s."""
        return self._reading.time()

    @property
    def qpos(self) -> Doubles:
        """As MuJoCo's. A free joint has its link's origin and a quaternion `[w, x, y, z]`, a ball joint such a quaternion,
        and a hinge or a slider its coordinate.
        """
        return self._state[:, : self._positions]

    @property
    def qvel(self) -> Doubles:
        """As MuJoCo's. The spin of a free or a ball joint is in its link's axes."""
        return self._state[:, self._positions :]

    @cached_property
    def actuator_forces(self) -> Doubles:
        """What the actuators give along each hinge and slider, in N m or N, of shape (worlds, joints)."""
        return self._reading.column("actuator_forces")

    @property
    def joint_forces(self) -> Doubles:
        """The whole force of each hinge and slider on its child, in N, of shape (worlds, joints, 3)."""
        return self._joint_loads[..., :3]

    @property
    def joint_torques(self) -> Doubles:
        """Likewise the whole torque about its anchor, in N m. A slider's anchor is its child's centre of mass."""
        return self._joint_loads[..., 3:]

    @property
    def link_positions(self) -> Doubles:
        """Each link's origin in m, of shape (worlds, links, 3)."""
        return self._frames[:, : self._links, :3]

    @property
    def link_rotations(self) -> Doubles:
        """Each link's quaternion, which is `[x, y, z, w]` as everywhere but in `qpos`."""
        return self._frames[:, : self._links, 3:7]

    @property
    def link_linear_velocities(self) -> Doubles:
        """Of each link's origin, in m/s."""
        return self._frames[:, : self._links, 7:10]

    @property
    def link_angular_velocities(self) -> Doubles:
        """Each link's spin, in rad/s."""
        return self._frames[:, : self._links, 10:]

    @property
    def site_positions(self) -> Doubles:
        """Each site's place in m, of shape (worlds, sites, 3)."""
        return self._frames[:, self._links :, :3]

    @cached_property
    def centres_of_mass(self) -> Doubles:
        """That of the whole robot in m, of shape (worlds, 3)."""
        return self._reading.column("centres_of_mass")

    @property
    def contact_forces(self) -> Doubles:
        """The mean of each link's over the last step, in N, of shape (worlds, links, 3). It needs `Robot.measure_contacts`.
        A link with no joint shares its parent's body, and that has the force on both.
        """
        return self._contact_loads[..., :3]

    @property
    def contact_torques(self) -> Doubles:
        """Likewise their torque about the link's origin, in N m."""
        return self._contact_loads[..., 3:]

    @cached_property
    def cinert(self) -> Doubles:
        """As MuJoCo's, without the world: each link's inertia about the robot's centre of mass, in 10 numbers."""
        return self._reading.column("cinert")

    @cached_property
    def cvel(self) -> Doubles:
        """Likewise each link's spin, and the velocity that it would have at that centre."""
        return self._reading.column("cvel")

    @cached_property
    def cfrc_ext(self) -> Doubles:
        """Likewise the torque of each link's contacts about that centre, and their force."""
        return self._reading.column("cfrc_ext")

    def imu(self, frame: str) -> tuple[Doubles, Doubles]:
        """What an accelerometer (m/s²) and a gyroscope (rad/s) on a link or a site give, in its axes: each (worlds, 3).

        The first has the mean acceleration since the robot was last read at an earlier step, less gravity. In the first
        read, and in the first after a world's reset or `set_state`, it has gravity alone. A copy and a rollback count
        as reads.
        """
        both = self._reading.imu(frame_index(self._frame_names, frame), self._earlier)
        return both[:, :3], both[:, 3:]
