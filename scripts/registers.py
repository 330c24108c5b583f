"""Usage: scripts/python scripts/registers.py. Prints each kernel's registers and spills on an AMD Radeon RX 6800.

It needs no such card: Mesa's RADV (Debian's mesa-vulkan-drivers) compiles for one that it is told to assume.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COLUMNS = ["VGPRs", "SGPRs", "Spilled VGPRs", "Spilled SGPRs", "Scratch size", "Instructions"]


def main() -> None:
    drivers = sorted(Path("/usr/share/vulkan/icd.d").glob("radeon_icd*.json"))
    if not drivers:
        sys.exit("RADV is not installed: apt install mesa-vulkan-drivers")
    subprocess.run(["cargo", "build", "--release", "--example", "probe"], cwd=ROOT, check=True)
    radv = {
        "VK_ICD_FILENAMES": os.pathsep.join(map(str, drivers)),
        "RADV_FORCE_FAMILY": "navi21",
        "RADV_DEBUG": "shaderstats,nocache",
        "NODEVICE_SELECT": "1",
    }
    command = ["cargo", "run", "--quiet", "--release", "--example", "probe", "compile"]
    done = subprocess.run(command, check=False, cwd=ROOT, env=os.environ | radv, capture_output=True, text=True)
    kernels = re.split(r"^kernel ", done.stderr, flags=re.MULTILINE)[1:]
    if done.returncode != 0 or not kernels:
        sys.exit(f"RADV did not compile the kernels:\n{done.stderr[-2000:]}")
    print(f"{'kernel':52}", *(f"{column:>14}" for column in COLUMNS))
    for text in kernels:
        figures = dict(re.findall(r"^([\w ]+): (\d+)$", text, flags=re.MULTILINE))
        print(f"{text.split()[0]:52}", *(f"{figures[column]:>14}" for column in COLUMNS))


main()
