"""An arm that pushes a box over a table."""

from typing import Any

import numpy
from gymnasium import spaces

from .._checks import Ids
from ._vector import Array, SceneEnv

# A link's length, the height of the arm and of the box's centre, and the goal's radius, m.
LINK, HEIGHT, GOAL = 0.4, 0.05, 0.06
# rad/s.
TOP_SPEED = 2.0

BAR = {"shape": "box", "half_extents": [LINK / 2, 0.025, 0.025], "mass": 1.0}
MOTOR = {"type": "hinge", "axis": [0, 1, 0], "motor_speed": 0, "max_motor_force": 10}
SCENE = {
    "settings": {"time_step": 0.01, "sleep": False},
    "camera": {"eye": [1.3, 1.2, 0.5], "target": [0.3, 0, -0.2]},
    "bodies": [
        {"kind": "static", "shape": "plane"},
        {"name": "post", "kind": "static", "shape": "cylinder", "radius": 0.05, "half_height": 0.1},
        {"name": "arm", **BAR, "position": [0.5 * LINK, HEIGHT, 0]},
        {"name": "forearm", **BAR, "position": [1.5 * LINK, HEIGHT, 0]},
        {"name": "box", "shape": "box", "half_extents": [HEIGHT] * 3, "mass": 0.3, "position": [0.55, HEIGHT, -0.2]},
        {"name": "goal", "kind": "kinematic", "shape": "cylinder", "radius": GOAL, "half_height": 0.002, "collides_with": 0},
    ],
    "joints": [
        {"name": "shoulder", **MOTOR, "bodies": ["post", "arm"], "anchor": [0, HEIGHT, 0], "limits": [-3, 3]},
        {"name": "elbow", **MOTOR, "bodies": ["arm", "forearm"], "anchor": [LINK, HEIGHT, 0], "limits": [-2.6, 2.6]},
    ],
}


class Pusher(SceneEnv):
    """A level arm of two links must push a box onto a goal.

    An action is the speeds of the shoulder and the elbow, from -1 to 1, in units of 2 rad/s. An observation is their angles,
    their speeds, and x and z of the arm's tip, the box and the goal. A step costs the box's distance from the goal and a tenth
    of the tip's from the box, in m. The episode ends, and earns 10, when the box's centre is within 6 cm of the goal's.
    """

    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        observations, actions = spaces.Box(-numpy.inf, numpy.inf, (10,)), spaces.Box(-1, 1, (2,))
        super().__init__(SCENE, num_envs, observations, actions, **{"steps_per_action": 4, **options})
        self._joints = numpy.column_stack([self.simulation.joints("shoulder"), self.simulation.joints("elbow")]).ravel()
        self._things = numpy.column_stack([self.simulation.named("box"), self.simulation.named("goal")])

    def begin(self, worlds: Ids) -> None:
        """The box lies ahead of the arm, and the goal further round."""
        radii, angles = self.uniform(worlds, [0.5, 0.45, 0.25, 0.9], [0.65, 0.65, 0.45, 1.4]).reshape(-1, 2, 2).transpose(1, 0, 2)
        heights = numpy.broadcast_to([HEIGHT, 0], radii.shape)
        places = numpy.stack([radii * numpy.cos(angles), heights, -radii * numpy.sin(angles)], axis=-1)
        self.simulation.set_poses(self._things[worlds].ravel(), places.reshape(-1, 3))

    def act(self, actions: Array) -> None:
        """Sets the motors' speeds."""
        self.simulation.modify_joints(self._joints, motor_speed=TOP_SPEED * numpy.clip(actions, -1, 1).ravel())

    def observe(self) -> Array:
        """The tip's place follows from the angles."""
        joints = self.simulation.read_joints(self._joints)
        angles, speeds = joints.coordinates.reshape(-1, 2), joints.speeds.reshape(-1, 2)
        headings = angles.cumsum(axis=1)
        tip = [LINK * numpy.cos(headings).sum(axis=1), -LINK * numpy.sin(headings).sum(axis=1)]
        things = self.simulation.positions(self._things.ravel())[:, ::2].reshape(-1, 4)
        return numpy.column_stack([angles, speeds, *tip, things]).astype(numpy.float32)

    def judge(self, observations: Array, actions: Array) -> tuple[Array, Array]:
        """By the two distances."""
        tip, box, goal = observations[:, 4:6], observations[:, 6:8], observations[:, 8:]
        left = numpy.linalg.norm(box - goal, axis=1)
        return 10.0 * (left < GOAL) - left - 0.1 * numpy.linalg.norm(tip - box, axis=1), left < GOAL
