"""A pole to be balanced on a cart."""

import math
from typing import Any

import numpy
from gymnasium import spaces

from .._checks import Ids
from ._vector import Array, SceneEnv

# N, m, m and rad.
FORCE, HALF_POLE, TRACK, LEAN = 10.0, 0.5, 2.4, math.radians(12)

SCENE = {
    "settings": {"time_step": 0.02, "gravity": [0, -9.8, 0], "sleep": False},
    "camera": {"eye": [0, 1.2, 5], "target": [0, 0.4, 0]},
    "defaults": {"shape": "box", "collides_with": 0},
    "bodies": [
        {"name": "rail", "kind": "static", "half_extents": [TRACK, 0.01, 0.01]},
        {"name": "cart", "half_extents": [0.2, 0.1, 0.1], "mass": 1.0},
        {"name": "pole", "half_extents": [0.02, HALF_POLE, 0.02], "mass": 0.1, "position": [0, HALF_POLE, 0]},
    ],
    "joints": [
        {"name": "slide", "type": "slider", "bodies": ["rail", "cart"], "anchor": [0, 0, 0], "axis": [1, 0, 0]},
        {"name": "pivot", "type": "hinge", "bodies": ["cart", "pole"], "anchor": [0, 0, 0], "axis": [0, 0, -1]},
    ],
}


class CartPole(SceneEnv):
    """The task of Barto, Sutton and Anderson (1983), with the numbers and spaces of Gymnasium's `CartPole-v1`.

    Action 0 pushes the cart to the left and 1 to the right. An observation is its place and speed, and the pole's angle and
    spin. Each step earns 1, until the pole leans by 12 degrees or the cart is 2.4 m off.
    """

    def __init__(self, num_envs: int = 1, **options: Any) -> None:
        bounds = numpy.array([2 * TRACK, numpy.inf, 2 * LEAN, numpy.inf], numpy.float32)
        super().__init__(SCENE, num_envs, spaces.Box(-bounds, bounds), spaces.Discrete(2), **options)
        self._carts, self._poles = self.simulation.named("cart"), self.simulation.named("pole")
        self._joints = numpy.column_stack([self.simulation.joints("slide"), self.simulation.joints("pivot")]).ravel()

    def begin(self, worlds: Ids) -> None:
        """Each of the four observations starts within 0.05 of zero."""
        place, speed, angle, spin = self.uniform(worlds, [-0.05] * 4, 0.05).T
        across, up = HALF_POLE * numpy.sin(angle), HALF_POLE * numpy.cos(angle)
        # For the carts and the poles: a position, a rotation, a velocity and a spin.
        cart, pole = states = numpy.zeros((2, 13, len(worlds)))
        cart[[0, 7]], cart[6] = (place, speed), 1
        pole[[0, 1, 5, 6]] = place + across, up, -numpy.sin(angle / 2), numpy.cos(angle / 2)
        pole[[7, 8, 12]] = speed + spin * up, -spin * across, -spin
        ids, rows = numpy.concatenate([self._carts[worlds], self._poles[worlds]]), numpy.hstack(list(states)).T
        self.simulation.set_poses(ids, rows[:, :3], rows[:, 3:7])
        self.simulation.set_linear_velocities(ids, rows[:, 7:10])
        self.simulation.set_angular_velocities(ids, rows[:, 10:])

    def act(self, actions: Array) -> None:
        """Pushes each cart with 10 N."""
        self.simulation.apply_forces(self._carts, numpy.outer(numpy.where(actions, FORCE, -FORCE), [1, 0, 0]))

    def observe(self) -> Array:
        """The coordinates and speeds of the two joints."""
        joints = self.simulation.read_joints(self._joints)
        return numpy.column_stack([joints.coordinates, joints.speeds]).reshape(-1, 4)

    def judge(self, observations: Array, actions: Array) -> tuple[Array, Array]:
        """The step in which the pole falls earns 1 too."""
        return numpy.ones(self.num_envs), (abs(observations[:, 0]) > TRACK) | (abs(observations[:, 2]) > LEAN)
