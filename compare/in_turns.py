"""Times two builds of Jostle on scene files, steps 121 to 180, while they take turns of 50 ms at the machine.

A shared machine's speed can halve from one second to the next, which runs one after the other would take for a difference.
"""

import argparse
import json
import signal
import statistics
import subprocess
import tempfile
import time
from itertools import cycle
from pathlib import Path

TURN = 0.05
# The last of the warm-up's steps come after resuming, to compile the kernels and size the buffers.
SAVED_AT, WARMUP, STEPS = 117, 3, 60


def race(starts: list[tuple[Path, Path]]) -> list[float]:
    """Each program's ms a step from its saved world, in the time that it had."""
    flags = ["--steps", str(WARMUP + STEPS), "--warmup", str(WARMUP), "--json"]
    runs = [subprocess.Popen([program, "run", "--resume", saved, *flags], stdout=subprocess.PIPE) for program, saved in starts]
    try:
        for turn in cycle(runs):
            if all(run.poll() is not None for run in runs):
                break
            for run in runs:
                run.send_signal(signal.SIGCONT if run is turn else signal.SIGSTOP)
            time.sleep(TURN)
    finally:
        for run in runs:
            run.kill()
    return [json.loads(run.communicate()[0])["ms_per_step"] / len(runs) for run in runs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", type=Path, nargs=2)
    parser.add_argument("scenes", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=3, help="give the median of this many")
    arguments = parser.parse_args()
    for scene in arguments.scenes:
        with tempfile.TemporaryDirectory() as folder:
            starts = [(program.resolve(), Path(folder, f"{index}.jostle")) for index, program in enumerate(arguments.programs)]
            for program, saved in starts:
                subprocess.run([program, "run", scene, "--steps", str(SAVED_AT), "--save", saved], check=True, stdout=subprocess.DEVNULL)
            times = [race(starts) for _ in range(arguments.runs)]
        ratios = sorted(other / own for own, other in times)
        own, spread = statistics.median(own for own, _ in times), f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
        print(f"{scene.stem}: {own:.1f} ms a step, {statistics.median(ratios):.2f} times as fast as the second ({spread})", flush=True)


if __name__ == "__main__":
    main()
