"""Runs each experiment, and puts the results into docs/validation.md. Exits with 1 if one is out of its range."""

import re
import sys
import tempfile
from pathlib import Path

from bulk import BULK
from experiments import EXPERIMENTS
from laboratory import ROOT, Laboratory
from matplotlib.figure import Figure


def main() -> int:
    figure = Figure(figsize=(12, 13), layout="constrained")
    lines = ["| Quantity | Jostle | Expected | Allowed |", "|---|---|---|---|"]
    failures = 0
    with tempfile.TemporaryDirectory() as folder:
        laboratory = Laboratory(Path(folder), sys.argv[1:])
        for experiment, axes in zip([*EXPERIMENTS, *BULK], figure.subplots(4, 3).flat, strict=True):
            for name, value, expected, margin in experiment(laboratory, axes):
                holds = abs(value - expected) <= margin
                failures += not holds
                lines.append(f"| {name} | {value:.3g}{'' if holds else ' **(out of range)**'} | {expected:.3g} | ± {margin:.2g} |")
                print(lines[-1], flush=True)
            axes.grid(alpha=0.3)
            axes.legend(fontsize=8)
    figure.savefig(ROOT / "docs/images/validation.png", dpi=85)
    lines += ["", "| Wall time, launch to exit | Simulated | Jostle | LIGGGHTS, two processes |", "|---|---|---|---|"]
    lines += [f"| The {name} | {simulated:g} s | {ours:.0f} s | {theirs:.0f} s |" for name, simulated, ours, theirs in laboratory.timings]
    page = ROOT / "docs/validation.md"
    table = "\n".join([*lines, "", f"Adapter: {laboratory.adapter}."])
    page.write_text(re.sub(r"(?s)(<!-- results -->\n).*(<!-- end -->)", lambda found: f"{found[1]}{table}\n{found[2]}", page.read_text()))
    return int(failures > 0)


sys.exit(main())
