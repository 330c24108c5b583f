"""The part of a simulation that answers questions about space, contacts and loads."""

import math
from collections.abc import Mapping
from typing import Any

import numpy
from numpy.typing import ArrayLike

from . import _engine
from ._checks import (
    ALL_GROUPS,
    UNTURNED,
    Doubles,
    Ids,
    array_of,
    id_list,
    one_id,
    rows,
    shape_keys,
    whole_rows,
)
from ._records import ContactForces, Contacts, Event, Hits, Totals, WallMap

WIDTHS = {"positions": 3, "origins": 3, "worlds": 1, "groups": 1, "rotations": 4, "directions": 3, "lengths": 1}


def probes(**given: ArrayLike) -> Doubles:
    """A row for each ray, cast or region, with the columns in the order of `WIDTHS`."""
    arrays = {name: array_of(name, given[name], "fiu", "real numbers") for name in WIDTHS if name in given}
    count = next((len(array) for name, array in arrays.items() if array.ndim > (WIDTHS[name] > 1)), 1)
    parts = [
        whole_rows(name, array, count) if name in ("worlds", "groups") else rows(name, array, count, WIDTHS[name])
        for name, array in arrays.items()
    ]
    return numpy.ascontiguousarray(numpy.hstack(parts), float)


class Queries:
    """Each argument of a query is one value for all, or a value for each. A query looks in one numbered world, at the bodies
    that are in any of `groups`.
    """

    _engine: _engine.Engine

    def cast_rays(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        lengths: ArrayLike = math.inf,
        worlds: ArrayLike = 0,
        groups: ArrayLike = ALL_GROUPS,
    ) -> Hits:
        """What each ray meets first. One call with many rays costs far less than many calls."""
        rays = probes(origins=origins, directions=directions, rotations=UNTURNED, lengths=lengths, worlds=worlds, groups=groups)
        return Hits(**self._engine.cast_rays(rays))

    def cast_shapes(
        self,
        shape: Mapping[str, Any],
        positions: ArrayLike,
        directions: ArrayLike,
        *,
        rotations: ArrayLike = UNTURNED,
        lengths: ArrayLike = math.inf,
        worlds: ArrayLike = 0,
        groups: ArrayLike = ALL_GROUPS,
    ) -> Hits:
        """What a convex shape meets first as it moves. `shape` is like `{"shape": "sphere", "radius": 0.1}`."""
        casts = probes(positions=positions, directions=directions, rotations=rotations, lengths=lengths, worlds=worlds, groups=groups)
        return Hits(**self._engine.cast_shapes(shape_keys(shape), casts))

    def overlaps(
        self,
        shape: Mapping[str, Any],
        positions: ArrayLike,
        *,
        rotations: ArrayLike = UNTURNED,
        worlds: ArrayLike = 0,
        groups: ArrayLike = ALL_GROUPS,
    ) -> list[Ids]:
        """For each position, the ids of the bodies that the shape would overlap there."""
        regions = probes(positions=positions, directions=(0, 0, 0), rotations=rotations, lengths=0, worlds=worlds, groups=groups)
        return self._engine.overlaps(shape_keys(shape), regions)

    def contacts(self) -> Contacts:
        """Every contact that touches or carries a force. It copies all of the GPU's lists; `events` cost far less."""
        return Contacts(**self._engine.contacts())

    def contact_forces(self, ids: ArrayLike) -> ContactForces:
        """The mean over the last step, for bodies that had `contact_force=True` in it."""
        return ContactForces(**self._engine.contact_forces(id_list(ids)))

    def events(self) -> list[Event]:
        """What has happened since this was last called: to sensors, to joints that break, and to bodies that have
        `contact_events=True` or a `hit_speed`.
        """
        return [Event(**fields) for fields in self._engine.take_events()]

    def totals(self) -> Totals:
        """Mass, energy and momentum, summed on the GPU."""
        return Totals(*self._engine.totals())

    def start_wall_map(self, mesh: ArrayLike) -> None:
        """From the next step on, sums the loads on each triangle of a mesh, as the key `wall_map` does."""
        self._engine.act("map", id_list(one_id(mesh, "mesh")))

    def wall_map(self, mesh: ArrayLike) -> WallMap:
        """The pressure, shear and wear on each triangle of a mesh that has a map."""
        duration, columns = self._engine.wall_map(one_id(mesh, "mesh"))
        return WallMap(duration=duration, **columns)
