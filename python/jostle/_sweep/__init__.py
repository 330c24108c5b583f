"""Runs of one scene over many values of its keys."""

import os
import warnings
from collections.abc import Generator, Mapping
from contextlib import closing
from typing import Any, Literal

from .._checks import choice, whole
from .._devices import Backend, device
from .._source import SceneLike, Source
from .._stepping import Progress, reporter
from ..errors import SimulationWarning
from .parameters import combinations
from .plan import Member, batches, survey
from .runner import FinishedRun, Measure, Recipe, Row, failed, run_batch
from .store import Store

__all__ = ["FinishedRun", "sweep"]


def sweep(
    scene: SceneLike,
    parameters: Any,
    steps: int,
    *,
    measure: Measure | None = None,
    folder: str | os.PathLike[str] | None = None,
    engine: Literal["local", "ray"] = "local",
    bodies: int | None = None,
    batch_bodies: int = 50_000,
    backend: Backend = "gpu",
    adapter: int | str | None = None,
    ray_options: Mapping[str, Any] | None = None,
    progress: Progress = False,
) -> list[Row]:
    """Runs a scene once for each combination of values, and gives a row for each, in order, ready for `pandas.DataFrame`.

    A row has the values, the summary of that run alone, what `measure` gave, and `error`, which is `None` unless the run failed.
    If no combination makes a scene that can be read, the first one's exception is raised instead.

    Args:
        scene: As for `Simulation`, and so are `bodies`, `backend` and `adapter`.
        parameters: A grid, such as `{"bodies.crate.friction": [0.2, 0.4]}`, whose last key changes fastest. Or a table: a
            list of dicts, a `DataFrame` or a structured array.
        steps: The length of each run.
        measure: Takes a `FinishedRun`. It gives a dict of further columns, or one value for the column `measure`.
        folder: Keeps each finished row. A row is not run again while the scene, its files, the values, the steps, the back
            end and the source code of `measure` stay the same. Failed rows are.
        engine: "ray" runs on the Ray cluster that this process is connected to.
        batch_bodies: Runs that can share their steps as worlds do so, up to this many bodies at once.
        ray_options: For each of Ray's tasks. By default it takes one GPU if the cluster has any, and is tried four times.
        progress: As for `Simulation.step`, counted in rows.
    """
    choice("engine", engine, ("local", "ray"))
    choice("backend", backend, ("gpu", "cpu"))
    if measure is not None and not callable(measure):
        raise TypeError(f"`measure` must be a function, not {type(measure).__name__}")
    recipe = Recipe(Source(scene, bodies), whole("steps", steps), measure, backend, adapter)
    most_bodies, table = whole("batch_bodies", batch_bodies), combinations(parameters)
    members, faults = survey(recipe.source, table)
    if faults and not members:
        raise next(iter(faults.values()))
    store = Store(folder, recipe)
    rows = {index: failed(table[index], fault) for index, fault in faults.items()}
    rows |= {member.index: row for member in members if (row := store.find(member))}
    left = [member for member in members if member.index not in rows]

    with reporter(progress, len(table), "row") as report:
        report(len(rows))
        if left:
            with closing(run_all(recipe, left, most_bodies, engine, ray_options or {})) as results:
                for member, row in results:
                    store.keep(member, row)
                    rows[member.index] = row
                    report(1)
    ordered = [rows[index] for index in range(len(table))]
    for column, verb in (("error", "failed"), ("warnings", "have warnings")):
        if found := [row[column] for row in ordered if row.get(column)]:
            first = found[0] if column == "error" else found[0][0]
            warnings.warn(f"{len(found)} of {len(ordered)} runs {verb}; the first: {first}", SimulationWarning, stacklevel=2)
    return ordered


def run_all(
    recipe: Recipe, members: list[Member], most_bodies: int, engine: str, ray_options: Mapping[str, Any]
) -> Generator[tuple[Member, Row], None, None]:
    """In the order that they finish."""
    if engine == "ray":
        from .cluster import run_on_ray

        yield from run_on_ray(recipe, members, most_bodies, ray_options)
    else:
        # With no adapter every row would fail alike.
        device(recipe.backend, recipe.adapter)
        for batch in batches(members, most_bodies, len(members)):
            yield from zip(batch, run_batch(recipe, [member.values for member in batch]), strict=True)
