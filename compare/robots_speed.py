"""Times Jostle's walkers and Gymnasium's own vector environments on MuJoCo, and prints a Markdown table.

Both take random actions, and reset by themselves. A world-step is one action in one world.
"""

import argparse
import os
from functools import partial
from statistics import median
from time import perf_counter
from typing import Any

import gymnasium
import jostle
import mujoco
import numpy

WORLDS = {"Ant": 4096, "Humanoid": 1024, "HalfCheetah": 4096, "Hopper": 4096}
# Enough for the first episodes to have ended, and the buffers to have grown.
WARMUP = 40

# Gymnasium's cheetah has a deprecated attribute, which MuJoCo would tell of for each world, and write to a file.
mujoco.set_mju_user_warning(lambda message: None)


class Player:
    def __init__(self, envs: Any) -> None:
        self.envs, self.random = envs, numpy.random.default_rng(0)
        envs.reset(seed=0)
        for _ in range(WARMUP):
            self.play()

    def play(self) -> float:
        space = self.envs.action_space
        actions = self.random.uniform(space.low, space.high).astype(space.dtype)
        start = perf_counter()
        self.envs.step(actions)
        return perf_counter() - start

    def rate(self, seconds: float) -> float:
        """World-steps a second."""
        steps, spent = 0, 0.0
        while spent < seconds:
            steps, spent = steps + 1, spent + self.play()
        return float(steps * self.envs.num_envs / spent)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", metavar="TASK", help=f"some of {', '.join(WORLDS)}; by default all")
    parser.add_argument("--runs", type=int, default=3, help="give the median of this many, taken in turn")
    parser.add_argument("--seconds", type=float, default=4, help="of each run")
    arguments = parser.parse_args()
    if unknown := set(arguments.tasks) - set(WORLDS):
        parser.error(f"unknown task {unknown.pop()!r}")
    cores = os.cpu_count() or 1
    # MuJoCo steps its worlds one by one, so it gains nothing from thousands.
    peers = [("sync", 64), ("async", cores), ("async", 8 * cores)]
    print(f"{jostle.adapters()[0].name}; MuJoCo {mujoco.__version__}, Gymnasium {gymnasium.__version__}, {cores} cores\n")
    print("| World-steps a second | Jostle |", *(f"MuJoCo, {count} {mode} |" for mode, count in peers), "Against the best |")
    print("|---" * (3 + len(peers)) + "|")
    for task in arguments.tasks or WORLDS:
        theirs = partial(gymnasium.make_vec, f"{task}-v5")
        # A GPU's driver does not survive `fork`.
        players = [Player(theirs(count, mode, {"context": "spawn"} if mode == "async" else {})) for mode, count in peers]
        players.insert(0, Player(gymnasium.make_vec(f"jostle/{task}-v0", num_envs=WORLDS[task])))
        rounds = [[player.rate(arguments.seconds) for player in players] for _ in range(arguments.runs)]
        own, *others = rates = [median(column) for column in zip(*rounds, strict=True)]
        print(f"| {task}, {WORLDS[task]:,} worlds |", *(f"{rate:,.0f} |" for rate in rates), f"{own / max(others):.2f}x |", flush=True)
        for player in players:
            player.envs.close()


if __name__ == "__main__":
    main()
