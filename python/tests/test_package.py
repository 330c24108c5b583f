import inspect
import json
import re
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import jostle
import jostle.envs
import pytest

ROOT = Path(__file__).parents[2]


def test_wheel_is_abi3_and_needs_numpy_alone():
    package = distribution("jostle")
    assert "-abi3-" in package.read_text("WHEEL")
    assert [need for need in package.requires if "extra" not in need] == ["numpy>=1.24"]
    assert {"py.typed", "_engine.pyi"} <= {file.name for file in package.files}


def test_stubs_match_the_module(python):
    done = python("-m", "mypy.stubtest", "jostle._engine")
    assert done.returncode == 0, done.stdout


def test_everything_public_has_a_docstring():
    public = [getattr(module, name) for module in (jostle, jostle.envs) for name in module.__all__ if name != "__version__"]
    methods = [member for item in public for name, member in inspect.getmembers(item, inspect.isfunction) if name[0] != "_"]
    assert [item for item in public + methods if not item.__doc__] == []


def test_it_works_without_its_extras(python):
    done = python("-c", """
import sys
sys.modules["gymnasium"] = sys.modules["ray"] = None
import jostle
print(jostle.sweep("cradle", {}, 1, backend="cpu")[0]["steps"])
jostle.sweep("cradle", {}, 1, engine="ray")""")
    assert done.stdout == "1\n"
    assert 'pip install "jostle[ray]"' in done.stderr


def test_command_is_the_program(program):
    command = Path(sys.executable).with_name("jostle")
    summary = json.loads(subprocess.check_output([command, "run", "cradle", "--steps", "20", "--json"]))
    assert summary["state_hash"] == program("cradle", "--steps", 20)["state_hash"]
    done = subprocess.run([command, "run", "craddle", "--steps", "1"], capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "did you mean `cradle`" in done.stderr


@pytest.mark.parametrize("page", ["README.md", "docs/python.md", "docs/robots.md"])
def test_code_in_the_manual_runs(page, python):
    blocks = re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"))
    done = python("-W", "error::UserWarning", "-c", "\n".join(blocks))
    assert blocks
    assert done.returncode == 0, done.stderr


def test_example_learns_to_balance(python, tmp_path):
    done = python(ROOT / "python/examples/balance.py", "--worlds", 128, "--rounds", 4, "--steps", 100)
    lengths = [float(length) for length in re.findall(r"up for ([\d.]+) steps", done.stdout)]
    assert lengths and lengths[0] < 50 and lengths[-1] > 85, done.stdout + done.stderr
    assert (tmp_path / "balance.png").stat().st_size > 1000


def test_example_calibrates_friction(python):
    done = python(ROOT / "python/examples/calibrate.py", "--grains", 150, "--values", 3, "--angle", 15)
    assert done.returncode == 0, done.stdout + done.stderr
    assert 0.05 < float(re.search(r"takes a friction of ([\d.]+)", done.stdout)[1]) < 0.8
