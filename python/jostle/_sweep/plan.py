"""Which runs share their steps."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from .._source import Source
from .parameters import Values


@dataclass(frozen=True)
class Member:
    """One run. Those with the same `sharing_key`, unless it is None, can be worlds of one batch."""

    index: int
    values: Values
    bodies: int
    files: list[Path]
    sharing_key: str | None


def survey(source: Source, table: list[Values]) -> tuple[list[Member], dict[int, ValueError]]:
    """Reads each run's scene, and keeps only what planning needs. Gives those that could be read, and the others' faults."""
    members, faults = [], {}
    for index, values in enumerate(table):
        try:
            scene = source.load(values)
        except ValueError as fault:
            faults[index] = fault
            continue
        files = [*filter(None, [source.path]), *scene.files()]
        members.append(Member(index, values, len(scene), files, scene.sharing_key()))
    return members, faults


def batches(members: list[Member], most_bodies: int, most_runs: int) -> Iterator[list[Member]]:
    groups: dict[str | int, list[Member]] = {}
    for member in members:
        groups.setdefault(member.sharing_key or member.index, []).append(member)
    for group in groups.values():
        batch: list[Member] = []
        bodies = 0
        for member in group:
            if batch and (bodies + member.bodies > most_bodies or len(batch) == most_runs):
                yield batch
                batch, bodies = [], 0
            batch.append(member)
            bodies += member.bodies
        yield batch
