"""The character mover."""

import numpy
from numpy.typing import ArrayLike

from . import _engine
from ._checks import Doubles, vector, whole
from ._simulation import Simulation


class Character:
    """An upright cylinder that slides along walls, climbs steps and slopes, rides platforms and pushes light bodies.

    `position` is that of its feet. Lengths are in m, `steepest_slope` in rad, `heaviest_pushed` and `mass` in
    kg, and `strength`, the greatest force with which it pushes, in N.
    """

    def __init__(
        self,
        simulation: Simulation,
        radius: float,
        height: float,
        position: ArrayLike = (0, 0, 0),
        *,
        world: int = 0,
        step_height: float | None = None,
        steepest_slope: float | None = None,
        heaviest_pushed: float | None = None,
        mass: float | None = None,
        strength: float | None = None,
    ) -> None:
        self._engine, limits = simulation._engine, [step_height, steepest_slope, heaviest_pushed, mass, strength]
        world = whole("world", world, most=2**32 - 1)
        self._walker = _engine.Walker(self._engine, [radius, height], vector("position", position), world, limits)

    @classmethod
    def all_in(cls, simulation: Simulation) -> list["Character"]:
        """Those of a simulation, such as one that was resumed, each as its last `walk` or `place` left it."""
        characters = []
        for walker in _engine.Walker.all_in(simulation._engine):
            character = cls.__new__(cls)
            character._engine, character._walker = simulation._engine, walker
            characters.append(character)
        return characters

    @property
    def body(self) -> int:
        """The id of its body."""
        return self._walker.state()[0]

    @property
    def position(self) -> Doubles:
        """Where its feet will be after the next step."""
        return numpy.array(self._walker.state()[1])

    @property
    def ground(self) -> int | None:
        """The id of what it stands on, or `None` in the air."""
        return self._walker.state()[2]

    def walk(self, velocity: ArrayLike) -> None:
        """Moves it during the next step, at this level velocity in m/s as far as it can. Call it before every step."""
        self._walker.walk(self._engine, vector("velocity", velocity))

    def jump(self, speed: float) -> None:
        """Gives it an upward speed, m/s."""
        self._walker.jump(speed)

    def place(self, position: ArrayLike) -> None:
        """Puts its feet there at once."""
        self._walker.place(self._engine, vector("position", position))
