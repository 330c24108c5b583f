import json
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(params=["gpu", "cpu"])
def backend(request):
    return request.param


@pytest.fixture
def slide():
    """A crate that slides to a stop."""
    crate = {"name": "crate", "shape": "box", "half_extents": [0.5] * 3, "position": [0, 0.5, 0], "linear_velocity": [3, 0, 0], "mass": 2}
    return {"bodies": [{"name": "floor", "kind": "static", "shape": "plane"}, crate]}


@pytest.fixture
def ramp(tmp_path):
    """A scene's file that needs a mesh beside it, and a table by its whole path."""
    (tmp_path / "scene").mkdir()
    (tmp_path / "scene/ramp.obj").write_text("v -4 1 -4\nv -4 1 4\nv 4 -1 4\nv 4 -1 -4\nf 1 2 3 4\n")
    (tmp_path / "balls.csv").write_text("x,y,z\n" + "".join(f"{-1 + 0.1 * index},{1 + 0.5 * index},0.{index}\n" for index in range(6)))
    (tmp_path / "scene/ramp.toml").write_text(f"""
        [[bodies]]
        name = "ramp"
        kind = "static"
        shape = "mesh"
        file = "ramp.obj"
        [[bodies]]
        name = "balls"
        shape = "sphere"
        radius = 0.24
        table = '{tmp_path / "balls.csv"}'
    """)
    return tmp_path / "scene/ramp.toml"


@pytest.fixture
def program():
    """The summary that cargo's build of the program prints."""
    def run(*arguments):
        return json.loads(subprocess.check_output([ROOT / "target/ci/jostle", "run", *map(str, arguments), "--json"]))
    return run


@pytest.fixture
def python(tmp_path):
    """Runs an interpreter outside the checkout."""
    def run(*arguments, **options):
        return subprocess.run([sys.executable, *map(str, arguments)], cwd=tmp_path, capture_output=True, text=True, timeout=600, check=False, **options)
    return run


@pytest.fixture
def untimed():
    """Leaves out what depends on the machine's load, or on the other runs of a batch."""
    return lambda row: {key: value for key, value in row.items() if key not in ("ms_per_step", "gpu_bytes")}
