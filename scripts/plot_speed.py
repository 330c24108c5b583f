"""Usage: jostle bench --json | scripts/python scripts/plot_speed.py. Draws docs/images/speed.png."""

import json
import sys
from pathlib import Path

from matplotlib.figure import Figure


def main() -> None:
    reports = [json.loads(line) for line in sys.stdin]
    runs = sorted((run for report in reports for run in report["runs"]), key=lambda run: run["bodies"])
    figure = Figure(figsize=(7, 4.2), layout="constrained")
    axes = figure.subplots()
    for scene in dict.fromkeys(run["scene"] for run in runs):
        own = [run for run in runs if run["scene"] == scene]
        axes.loglog([run["bodies"] for run in own], [run["ms_per_step"] for run in own], "o-", label=scene)
    axes.set(xlabel="bodies", ylabel="ms a step")
    axes.set_title(reports[0]["adapter"], fontsize=9)
    axes.grid(alpha=0.3, which="both")
    axes.legend()
    figure.savefig(Path(__file__).parent.parent / "docs/images/speed.png", dpi=100)


main()
