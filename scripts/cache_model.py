"""Usage: scripts/python scripts/cache_model.py. Models the bytes that a step of settled boxes moves.

The engine settles a pile, and gives its real order of bodies and contacts. The cache is cold when a dispatch begins, has
lines of 128 bytes, and forgets what it has not used for longest. There are two rows: in the first, a record that is updated
in place counts once, and in the second it counts again when it is written back.
"""

import os
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.int64]
ROOT = Path(__file__).resolve().parent.parent
# As many as lavapipe's buffers hold.
BOXES = 500_000
LINE = 128
# The cache's bytes in each row. They are fixed, so that figures can be compared from one build to the next.
ROOMS = {False: 19.0e6, True: 68.2e6}


@dataclass
class Kernel:
    stage: str
    runs: int
    # Bytes that it takes in order, for each body and for each manifold: all of them, and those that it updates.
    body: tuple[int, int] = (0, 0)
    manifold: tuple[int, int] = (0, 0)
    # The sizes of the records that it looks up, by how it finds them. A negative size is of one that it updates.
    lookups: dict[str, list[int]] = field(default_factory=dict)


def kernels() -> list[Kernel]:
    """From the `records.wesl` of each stage."""
    body, state, placement, proxy, adjacency, solver = 80, 96, 32, 48, 64, 64
    whole, impulses, wrench, history, head = 112, 32, 40, 40, 8
    # What it costs to read a part: of a motion, its free velocities or its progress; of an adjacency, its edges; of a
    # manifold, its bodies and normal, its gaps, its bias, and what the later iterations use.
    half_motion, edges, ends, gaps, bias, hot = 32, 32, 48, 16, 16, 96
    end, slot = "index of an end", "slot of an end"
    sorting = (3 * body + state + 3 * 32 + 2 * placement + 32, placement + 16)
    by_edge = {"manifold of an edge": [wrench]}
    return [
        # AABBs, count, the scan and scatter.
        Kernel("grid", 1, sorting, (0, 0), {"index of a slot": [proxy, -adjacency]}),
        Kernel("pairs", 1, (8, 0), (8, 0), {end: [proxy], "slot of an index": [placement]}),
        Kernel("contacts", 1, (0, 0), (8 + whole, 0), {end: [proxy, -adjacency], slot: [body, state]}),
        # Internal edges.
        Kernel("contacts", 1, (0, 0), (ends, 0), {end: [proxy]}),
        # The solver's bodies, the graph and its order, materials, the warm start itself, and depenetration.
        Kernel("warm start", 1, (proxy + adjacency + solver + 64, adjacency), (0, 0), {"slot of an index": [body, state]}),
        Kernel("warm start", 1, (0, 0), (ends + 16, 0), {end: [proxy, -adjacency]}),
        Kernel("warm start", 1, (adjacency, adjacency), (16, 16)),
        Kernel("warm start", 1, (0, 0), (ends + impulses, impulses), {end: [proxy], slot: [body]}),
        Kernel("warm start", 1, (0, 0), (whole + history + impulses + wrench, 0), {end: [proxy], slot: [head]}),
        Kernel("warm start", 1, (edges, 0), (ends + gaps + wrench, 0), {end: [solver]}),
        # A substep's first iteration, its other three, and the gathers.
        Kernel("solver", 4, (0, 0), (hot + gaps + impulses + wrench, impulses + bias), {end: [solver, half_motion]}),
        Kernel("solver", 12, (0, 0), (hot + impulses + wrench, impulses), {end: [solver]}),
        Kernel("solver", 12, (edges + solver + half_motion, solver // 2), (8, 0), by_edge),
        Kernel("solver", 1, (edges + solver + half_motion, solver), (8, 0), by_edge),
        Kernel("solver", 4, (edges + solver + 64, solver + 64), (8, 0), by_edge),
        # Motion clamping, integration and remembering.
        Kernel("integration", 1, (proxy + half_motion, 0), (0, 0), {"slot of an index": [body]}),
        Kernel("integration", 1, (placement + body + state + 32, state), (0, 0), {"index of a slot": [solver, half_motion]}),
        Kernel("integration", 1, (head, 0), (ends + wrench + history, 0), {end: [proxy], slot: [-head]}),
    ]


class Order:
    """`indices` and `moves` are by slot, and `ends` are the two sorted indices of each manifold."""

    def __init__(self, indices: Indices, ends: Indices, moves: NDArray[np.bool_]) -> None:
        slots, flat = np.argsort(indices), ends.ravel()
        by_body = np.argsort(flat, kind="stable")
        self.bodies, self.manifolds = len(indices), len(ends)
        self.known_waits: dict[tuple[str, int], NDArray[np.float64]] = {}
        self.records = {
            "index of a slot": indices,
            "slot of an index": slots,
            "index of an end": flat,
            "slot of an end": slots[flat],
            "manifold of an edge": by_body[moves[slots[flat[by_body]]]] // 2,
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


def main() -> None:
    command = ["cargo", "run", "--quiet", "--release", "--example", "probe", "order", str(BOXES)]
    # A GPU works along a list on one front. Lavapipe's threads each take a far part of it, and shuffle their contacts together.
    in_order = os.environ | {"LP_NUM_THREADS": "1"}
    words = np.frombuffer(subprocess.run(command, cwd=ROOT, env=in_order, check=True, stdout=subprocess.PIPE).stdout, np.uint32)
    bodies, manifolds = map(int, words[:2])
    indices, ends = np.split(words[2:].astype(np.int64), [bodies])
    order, table = Order(indices, ends.reshape(-1, 2), np.arange(bodies) >= bodies - BOXES), kernels()
    stages = list(dict.fromkeys(kernel.stage for kernel in table))
    print(f"{BOXES:,} boxes, with {manifolds:,} manifolds. GB a step for a million:")
    print(" " * 20, *(f"{stage:>11}" for stage in [*stages, "all"]))
    for writes_back, room in ROOMS.items():
        moved = [sum(order.bytes_of(kernel, room, writes_back) for kernel in table if kernel.stage == stage) for stage in stages]
        print(f"Updates count {'twice' if writes_back else 'once':6}", *(f"{size / BOXES / 1e3:11.1f}" for size in [*moved, sum(moved)]))


main()
