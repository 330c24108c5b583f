"""Runs a batch, and makes its rows."""

import json
from collections.abc import Callable, Iterator, Mapping
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy

from .. import _engine
from .._checks import Ids, advice, plain
from .._devices import Backend, device
from .._records import JointReadings, Properties, States
from .._source import Source
from .._stepping import Stepper
from ..errors import UnknownIdError
from .parameters import Values

Row = dict[str, Any]


@dataclass(frozen=True, kw_only=True, eq=False)
class FinishedRun:
    """One run of a sweep after its last step, as it would be alone. `states` and `properties` have a row for each body that
    is not static, by number, and `joints` for each joint. `names` has the ids of the bodies that have each name.
    """

    parameters: dict[str, Any]
    summary: dict[str, Any]
    states: States
    properties: Properties
    joints: JointReadings
    names: dict[str, Ids]

    def row(self, name: str) -> int:
        """The row of the moving body that has this name, as in `run.states.positions[run.row("crate")]`."""
        rows = numpy.flatnonzero(numpy.isin(self.states.ids, self.names.get(name, [])))
        if len(rows) != 1:
            hint = "" if name in self.names else f"; {advice(name, self.names)}"
            raise UnknownIdError(f"{len(rows)} moving bodies have the name {name!r}{hint}")
        return int(rows[0])


Measure = Callable[[FinishedRun], Any]


@dataclass(frozen=True)
class Recipe:
    """What all runs have in common."""

    source: Source
    steps: int
    measure: Measure | None
    backend: Backend
    adapter: int | str | None
    stand_ins: dict[Path, Path] | None = None


def failed(values: Values, error: BaseException, summary: Row | None = None) -> Row:
    return {**values, **(summary or {}), "error": f"{type(error).__name__}: {error}"}


def finished_runs(engine: _engine.Engine, scenes: list[_engine.Scene]) -> Iterator[dict[str, Any]]:
    """For each scene, the fields of a `FinishedRun` that come from the world."""
    states, properties, names, joint_ids = engine.states(None), engine.properties(None), dict(engine.names()), engine.joints(None)
    joints = engine.read_joints(joint_ids)
    if len(scenes) == 1:
        yield {"states": States(**states), "properties": Properties(**properties), "joints": JointReadings(**joints), "names": names}
        return
    # In a batch nothing comes later, so ids count up from each scene's first.
    first = first_joint = 0
    for scene in scenes:
        end, end_joint = first + len(scene), first_joint + scene.joint_count()

        def part(table: Mapping[str, Any], ids: Ids, start: int, stop: int) -> dict[str, Any]:
            rows = slice(*numpy.searchsorted(ids, [start, stop]))
            return {key: column[rows] - start if key in ("ids", "numbers") else column[rows] for key, column in table.items()}

        own = part(properties, states["ids"], first, end)
        named = {name: part({"ids": ids}, ids, first, end)["ids"] for name, ids in names.items()}
        yield {
            "states": States(**part(states, states["ids"], first, end)),
            "properties": Properties(**{**own, "worlds": numpy.zeros_like(own["worlds"])}),
            "joints": JointReadings(**part(joints, joint_ids, first_joint, end_joint)),
            "names": named,
        }
        first, first_joint = end, end_joint


def measured(measure: Measure, run: FinishedRun, values: Values, summary: Row) -> Row:
    try:
        result = measure(run)
        columns = plain(result if isinstance(result, Mapping) else {"measure": result}, "", is_for_a_scene=False)
        if taken := columns.keys() & {*values, *summary, "error"}:
            raise ValueError(f"`measure` gave the column {min(taken)!r}, which the row has already")
    except Exception as error:  # noqa: BLE001 - whatever the user's function raises belongs in its row
        return failed(values, error, summary)
    return {**values, **summary, **columns, "error": None}


def run_together(recipe: Recipe, table: list[Values]) -> list[Row | None]:
    """None stands for a run that must be repeated alone, as its warnings cannot be told from the others'."""
    scenes = [recipe.source.load(values, recipe.stand_ins) for values in table]
    is_shared = len(scenes) > 1
    engine = _engine.Engine(_engine.Scene.as_worlds(scenes) if is_shared else scenes[0], device(recipe.backend, recipe.adapter))
    stepper = Stepper(engine)
    stepper.advance(recipe.steps)
    summaries = [json.loads(text) for text in engine.summaries(is_shared, stepper.seconds / len(scenes), recipe.steps)]
    if is_shared and (len(summaries) != len(scenes) or any(kind.startswith("TooSoft") for kind, _ in engine.warnings(False))):
        return [None] * len(table)
    worlds = finished_runs(engine, scenes)
    rows: list[Row | None] = []
    for values, scene, summary in zip(table, scenes, summaries, strict=True):
        world = next(worlds) if recipe.measure else {}
        if is_shared:
            summary["warnings"] = scene.warnings()
        if is_shared and summary["set_aside"]:
            rows.append(None)
        elif recipe.measure:
            run = FinishedRun(parameters=deepcopy(values), summary=deepcopy(summary), **world)
            rows.append(measured(recipe.measure, run, values, summary))
        else:
            rows.append({**values, **summary, "error": None})
    return rows


def run_batch(recipe: Recipe, table: list[Values]) -> Iterator[Row]:
    """If the batch fails, each run is tried alone, so that only those at fault fail."""
    try:
        rows = run_together(recipe, table)
    except (ValueError, RuntimeError, MemoryError, OSError) as error:
        rows = [failed(table[0], error)] if len(table) == 1 else [None] * len(table)
    for values, row in zip(table, rows, strict=True):
        yield from run_batch(recipe, [values]) if row is None else [row]
