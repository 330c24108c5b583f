"""Usage: scripts/python scripts/cache_model.py [BOXES]. Models the bytes that a step of settled boxes moves.

The engine settles the pile, and gives its real order of bodies and contacts. The first release's order is worked out from
the same pile, by its hash. The cache is made as large as it must be for that release to move 33 GB for a million boxes.

The cache is cold when a dispatch begins, has lines of 128 bytes, and forgets what it has not used for longest. There are
two tables: in the first, a record that is updated in place counts once, and in the second it counts again when it is
written back. Lavapipe's buffers hold up to 500,000 boxes.
"""

import os
import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
ROOT = Path(__file__).resolve().parent.parent
RELEASE_BYTES_A_BOX = 33_000
LINE = 128
# The width of the release's cells for a cube of 1 m at rest, m, and the shares of its table between rows, of 2³².
CELL, ROW_SHARES = 1.03, (3_242_174_889, 2_447_445_414)


@dataclass
class Kernel:
    stage: str
    runs: int
    # Bytes that it takes in order, for each body and for each manifold: all of them, and those that it updates.
    body: tuple[int, int] = (0, 0)
    manifold: tuple[int, int] = (0, 0)
    # The sizes of the records that it looks up, by how it finds them. A negative size is of one that it updates.
    lookups: dict[str, list[int]] = field(default_factory=dict)


def kernels(is_release: bool) -> list[Kernel]:
    """From the records in `shaders/common/records.wesl`, now and at the first release."""

    def size(released: int, now: int) -> int:
        return released if is_release else now

    body, state, ranges, wrench, head = size(96, 80), size(80, 96), size(16, 32), size(48, 40), size(4, 8)
    whole, impulses, history, placement = size(128, 112), 32, 40, 20
    # A body in the grid: its slot and flags, and all of it.
    entry, bounded = size(48, 8), 48
    # A body in the solver, and what a sweep reads of it. Of that copy, a gather writes the velocities.
    solver, swept, velocities = ([32, 32], [32, 32], 0) if is_release else ([64], [48], 32)
    # What it costs to read a part: of a motion, its free velocities or its progress; of a manifold, its places and
    # normal, its gaps or its feature, its bias, and what the later sweeps use.
    half_motion = size(64, 32)
    ends, detail, bias, hot = size(64, 48), size(64, 16), size(64, 16), size(128, 96)
    with_gaps = size(whole, hot + detail)
    end, slot = "place of an end", "slot of an end"
    sorting = (3 * body + state + 3 * 32 + 2 * placement + 32, placement + 16)
    filed = [bounded] if is_release else [entry, bounded]
    by_link = {"manifold of a link": [wrench]}
    table = [
        # Bounds, count, the scan and scatter.
        Kernel("grid", 1, sorting, (0, 0), {"place of a slot": [*filed, -ranges]}),
        Kernel("pairs", 1, (8, 0), (8, 0), {end: [bounded], "slot of a place": [placement]}),
        Kernel("contacts", 1, (0, 0), (8 + whole, 0), {end: [entry, -ranges], slot: [body, state]}),
        # Seams.
        Kernel("contacts", 1, (0, 0), (ends, 0), {end: [entry]}),
        # Load, link, order, the warm start itself, and untangling.
        Kernel("warm start", 1, (entry + ranges + 64 + 64 + size(0, 48), ranges), (0, 0), {"slot of a place": [body, state]}),
        Kernel("warm start", 1, (0, 0), (ends + 16, 0), {end: [entry, -ranges]}),
        Kernel("warm start", 1, (ranges, ranges), (16, 16)),
        Kernel("warm start", 1, (0, 0), (whole + history + impulses + wrench, 0), {end: [entry], slot: [head]}),
        Kernel("warm start", 1, (ranges, 0), (ends + detail + wrench, 0), {end: solver[:1]}),
        # A substep's first sweep, its other three, and the gathers.
        Kernel("solver", 4, (0, 0), (with_gaps + impulses + wrench, impulses + bias), {end: [*swept, half_motion]}),
        Kernel("solver", 12, (0, 0), (hot + impulses + wrench, impulses), {end: swept}),
        Kernel("solver", 12, (ranges + 64 + half_motion + velocities, size(32, 0)), (8, 0), by_link),
        Kernel("solver", 1, (ranges + 64 + half_motion + velocities, solver[0]), (8, 0), by_link),
        Kernel("solver", 4, (ranges + 64 + 64 + velocities, solver[0] + 64), (8, 0), by_link),
        # Holding back, integration and remembering.
        Kernel("integration", 1, (sum(filed) + half_motion, 0), (0, 0), {"slot of a place": [body]}),
        Kernel("integration", 1, (placement + body + state + 32, state), (0, 0), {"place of a slot": [*solver, half_motion]}),
        Kernel("integration", 1, (head, 0), (ends + size(0, detail) + wrench + history, 0), {end: [entry], slot: [-head]}),
    ]
    mixing = Kernel("warm start", 1, (0, 0), (ends + impulses, impulses), {end: [entry], slot: [body]})
    return table if is_release else [*table, mixing]


class Order:
    """`places` and `moves` are by slot, and `ends` are the two places of each manifold."""

    def __init__(self, places: Indices, ends: Indices, moves: NDArray[np.bool_]) -> None:
        slots, flat = np.argsort(places), ends.ravel()
        by_body = np.argsort(flat, kind="stable")
        self.bodies, self.manifolds = len(places), len(ends)
        self.known_waits: dict[tuple[str, int], NDArray[np.float64]] = {}
        self.records = {
            "place of a slot": places,
            "slot of a place": slots,
            "place of an end": flat,
            "slot of an end": slots[flat],
            "manifold of a link": by_body[moves[slots[flat[by_body]]]] // 2,
        }

    def waits(self, kind: str, size: int) -> NDArray[np.float64]:
        """In order, for each read of a line: the share of the dispatch since it was last read, or 2 if it never was."""
        if (kind, size) not in self.known_waits:
            starts = self.records[kind] * size
            lines = np.stack([starts // LINE, (starts + size - 1) // LINE], axis=1).ravel()
            order = np.argsort(lines, kind="stable")
            is_again = np.diff(lines[order], prepend=-1) == 0
            self.known_waits[kind, size] = np.sort(np.where(is_again, np.diff(order, prepend=0) / len(lines), 2.0))
        return self.known_waits[kind, size]

    def bytes_of(self, kernel: Kernel, room: float, writes_back: bool) -> float:
        """The cache remembers the share of a dispatch that fills its room, which in turn depends on the misses."""
        streamed, updated = (body * self.bodies + manifold * self.manifolds for body, manifold in zip(kernel.body, kernel.manifold))
        lookups = [(self.waits(kind, abs(size)), size < 0) for kind, sizes in kernel.lookups.items() for size in sizes]
        missed = [0] * len(lookups)
        for _ in range(20):
            memory = min(room / (streamed + sum(missed)), 1.0)
            missed = [LINE * (len(waits) - int(np.searchsorted(waits, memory))) for waits, _ in lookups]
        updated += sum(size for size, (_, is_updated) in zip(missed, lookups) if is_updated)
        return kernel.runs * (streamed + sum(missed) + writes_back * updated)


def as_released(places: Indices, positions: NDArray[np.float32], ends: Indices) -> tuple[Indices, Indices]:
    """A linear hash takes whole rows of cells, and a manifold is listed by the body in the earlier cell."""
    bits = max(10, (2 * len(places) - 1).bit_length())
    cells = np.floor(positions / CELL).astype(np.int64)
    strides = np.array([1, *(share >> (32 - bits) for share in ROW_SHARES)])
    old_places = np.argsort(np.argsort(cells @ strides % (1 << bits), kind="stable"))
    pairs = np.argsort(places)[ends]
    ranks = cells[pairs] @ np.array([1, 1 << 20, 1 << 40])
    # The smaller body of a pair is the first, and does the looking.
    is_scenery = np.bincount(pairs.ravel())[pairs[:, 1]] > 64
    finders = np.where(is_scenery | (ranks[:, 0] <= ranks[:, 1]), pairs[:, 0], pairs[:, 1])
    return old_places, old_places[pairs[np.argsort(old_places[finders], kind="stable")]]


def main() -> None:
    boxes = int(sys.argv[1]) if len(sys.argv) > 1 else 1_000_000
    command = ["cargo", "run", "--quiet", "--release", "--example", "probe", "order", str(boxes)]
    # A GPU works along a list on one front. Lavapipe's threads each take a far part of it, and shuffle their contacts together.
    in_order = os.environ | {"LP_NUM_THREADS": "1"}
    words = np.frombuffer(subprocess.run(command, cwd=ROOT, env=in_order, check=True, stdout=subprocess.PIPE).stdout, np.uint32)
    bodies, manifolds = map(int, words[:2])
    places, positions, ends = np.split(words[2:], [bodies, 4 * bodies])
    order = places.astype(np.int64), ends.astype(np.int64).reshape(-1, 2)
    old_order = as_released(order[0], positions.view(np.float32).reshape(-1, 3), order[1])
    moves = np.arange(bodies) >= bodies - boxes
    old, new = Order(*old_order, moves), Order(*order, moves)
    steps = {"First release": (old, kernels(True)), "Its records, in tiles": (new, kernels(True)), "Now": (new, kernels(False))}
    stages = list(dict.fromkeys(kernel.stage for kernel in kernels(False)))

    def per_box(name: str, room: float, writes_back: bool, counted: list[str]) -> float:
        order, table = steps[name]
        return sum(order.bytes_of(kernel, room, writes_back) for kernel in table if kernel.stage in counted) / boxes

    print(f"{boxes:,} boxes, with {manifolds:,} manifolds. GB a step for a million:")
    for writes_back in (False, True):
        rooms = np.geomspace(1e4, 1e9, 2000).tolist()
        room = min(rooms, key=lambda room: abs(per_box("First release", room, writes_back, stages) - RELEASE_BYTES_A_BOX))
        print(f"\nUpdates count {'twice' if writes_back else 'once'}, with a cache of {room / 1e6:.2f} MB")
        print(" " * 22, *(f"{stage:>11}" for stage in [*stages, "all"]))
        for name in steps:
            columns = [*([stage] for stage in stages), stages]
            print(f"{name:22}", *(f"{per_box(name, room, writes_back, counted) / 1e3:11.1f}" for counted in columns))


main()
