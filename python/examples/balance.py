"""Learns to balance a pole with NumPy alone, by the cross-entropy method, and plots its progress.

Each world tries a linear policy of its own. The next round's are drawn around the best tenth.
It needs `pip install "jostle[gymnasium]" matplotlib`.
"""

import argparse

import numpy
from jostle.envs import CartPole
from matplotlib.figure import Figure
from numpy.typing import NDArray


def episode_lengths(envs: CartPole, policies: NDArray[numpy.float64], steps: int) -> NDArray[numpy.float64]:
    observations, _ = envs.reset()
    lengths, are_up = numpy.zeros(envs.num_envs), numpy.ones(envs.num_envs, bool)
    for _ in range(steps):
        observations, rewards, terminated, _, _ = envs.step((observations * policies).sum(axis=1) > 0)
        lengths += rewards * are_up
        are_up &= ~terminated
    return lengths


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for flag, default in ("--worlds", 512), ("--rounds", 6), ("--steps", 500):
        parser.add_argument(flag, type=int, default=default)
    arguments = parser.parse_args()

    envs, random = CartPole(arguments.worlds), numpy.random.default_rng(0)
    envs.reset(seed=0)
    mean, spread, history = numpy.zeros(4), numpy.ones(4), []
    for number in range(1, arguments.rounds + 1):
        policies = random.normal(mean, spread, (envs.num_envs, 4))
        lengths = episode_lengths(envs, policies, arguments.steps)
        best = policies[numpy.argsort(-lengths)[: max(2, envs.num_envs // 10)]]
        mean, spread = best.mean(axis=0), best.std(axis=0)
        history.append([number, lengths.mean(), *numpy.percentile(lengths, [10, 90])])
        print(f"round {number}: the pole stays up for {lengths.mean():.1f} steps")

    rounds, means, low, high = numpy.transpose(history)
    figure = Figure(figsize=(5, 3), layout="constrained")
    axes = figure.subplots()
    axes.plot(rounds, means, "o-", label="mean")
    axes.fill_between(rounds, low, high, alpha=0.2, label="8 in 10 worlds")
    axes.set(xlabel="round", ylabel="steps before the pole falls", xticks=rounds)
    axes.legend()
    figure.savefig("balance.png")
    print("weights:", mean.round(2), "and the plot is in balance.png")


if __name__ == "__main__":
    main()
