import signal

import jostle
import numpy
import pandas
import pytest
from jostle._source import Source
from jostle._sweep.plan import batches, survey

FRICTION = "bodies.crate.friction"


def distance(run):
    return {"distance": run.states.positions[run.row("crate"), 0]}


def everything(run):
    tables = {"states": run.states, "properties": run.properties, "joints": run.joints}
    return {**{name: vars(table) for name, table in tables.items()}, "names": run.names}


@pytest.fixture
def busy(slide):
    """With a pile, a motor that starts late, a weld that breaks, and a body that is removed."""
    ball = {"shape": "sphere", "radius": 0.3}
    slide["bodies"] += [
        {"name": "pile", **ball, "position": [1.5, 0.4, 0], "grid": {"count": [2, 3, 2], "spacing": [0.7] * 3, "jitter": 0.04}},
        {"name": "gone", "shape": "capsule", "radius": 0.3, "half_height": 0.3, "position": [0, 2, 0], "remove_at": 0.6},
        {"name": "wheel", **ball, "position": [-3, 1, 0]},
        {"name": "lamp", **ball, "position": [-5, 1, 0]},
    ]
    slide["joints"] = [
        {"type": "hinge", "bodies": ["floor", "wheel"], "anchor": [-3, 1, 0], "axis": [0, 0, 1], "motor_speed": 2, "max_motor_force": 50, "start_at": 0.2},
        {"name": "weld", "type": "fixed", "bodies": ["floor", "lamp"], "anchor": [-5, 1, 0]},
    ]
    return slide


def test_rows_are_the_runs_alone_in_order(slide, untimed):
    rows = jostle.sweep(slide, {"settings.substeps": [4, 8], FRICTION: numpy.array([0.2, 0.45])}, steps=90, measure=distance)
    assert [(row["settings.substeps"], row[FRICTION]) for row in rows] == [(4, 0.2), (4, 0.45), (8, 0.2), (8, 0.45)]
    for row in rows:
        alone = jostle.Simulation(slide, set={key: row[key] for key in ("settings.substeps", FRICTION)})
        alone.step(90)
        assert untimed(alone.summary()).items() <= row.items()
        assert row["distance"] == pytest.approx(9 / (2 * 9.81 * (0.5 * row[FRICTION]) ** 0.5), rel=0.02)
    assert pandas.DataFrame(rows).error.isna().all()


def test_shared_runs_have_the_rows_that_they_have_alone(busy, backend, untimed, monkeypatch):
    grid = {"bodies.pile.restitution": [0, 0.6], "joints.weld.break_force": [100, 1e5], "bodies.pile.grid.count": [[2, 3, 2], [1, 2, 1]]}
    alone = jostle.sweep(busy, grid, 70, measure=everything, batch_bodies=0, backend=backend)
    started, start = [], jostle._engine.Engine
    monkeypatch.setattr(jostle._engine, "Engine", lambda *arguments: started.append(1) or start(*arguments))
    shared = jostle.sweep(busy, grid, 70, measure=everything, backend=backend)
    assert len(started) == 1
    assert list(map(untimed, shared)) == list(map(untimed, alone))
    assert len({row["state_hash"] for row in shared}) == 8
    assert {row["broken_joints"] for row in shared} == {0, 1}


def test_only_runs_whose_bits_cannot_change_share_steps(slide):
    table = [{}, {FRICTION: 0.1}, {"settings.substeps": 8}, {FRICTION: 0.2}, *[{"settings.overlap_limit": 0.02}] * 2, {FRICTION: 0.3}]
    planned = batches(survey(Source(slide), table)[0], 6, 100)
    assert [[member.index for member in batch] for batch in planned] == [[0, 1, 3], [6], [2], [4, 5]]


def test_tables_of_every_kind_agree(slide, untimed):
    table = [{FRICTION: 0.2, "bodies.crate.mass": 1.0}, {FRICTION: 0.7, "bodies.crate.mass": 3.0}]
    forms = [table, pandas.DataFrame(table), pandas.DataFrame(table).to_records(index=False)]
    first, *others = [list(map(untimed, jostle.sweep(slide, form, 5, backend="cpu"))) for form in forms]
    assert others == [first, first]
    assert jostle.sweep(slide, [], 5) == []


def test_failed_run_is_a_row_and_spoils_no_other(slide):
    def measure(run):
        return 1 / run.parameters[FRICTION]

    with pytest.warns(jostle.SimulationWarning, match="3 of 4 runs failed"):
        rows = jostle.sweep(slide, {FRICTION: [-1, 0, numpy.nan, 0.5]}, 5, measure=measure)
    assert [row["error"] and row["error"].split(":")[0] for row in rows] == ["SceneError", "ZeroDivisionError", "ValueError", None]
    assert (rows[1]["steps"], rows[3]["measure"]) == (5, 2)
    with pytest.raises(jostle.SceneError, match="did you mean `friction`"):
        jostle.sweep(slide, {"bodies.crate.frction": [0.1, 0.2]}, 5)
    with pytest.raises(TypeError, match="must have a list of values"):
        jostle.sweep(slide, {FRICTION: 0.1}, 5)
    with pytest.raises(ValueError, match="the limit is"):
        jostle.sweep(slide, {key: range(1000) for key in "abcd"}, 5)


def test_warning_stays_with_its_run(untimed):
    scene = {"bodies": [{"shape": "sphere", "radius": 0.5, "position": [9.9999e6, 0, 0]}]}
    grid = {"bodies.0.linear_velocity": [[0, 0, 0], [200, 0, 0]]}
    with pytest.warns(jostle.SimulationWarning, match="1 of 2 runs have warnings"):
        shared, alone = (jostle.sweep(scene, grid, 100, batch_bodies=most) for most in (100, 0))
    assert [row["set_aside"] for row in shared] == [[], [0]]
    assert list(map(untimed, shared)) == list(map(untimed, alone))


def test_killed_sweep_resumes_and_a_changed_file_runs_again(ramp, tmp_path, python):
    (tmp_path / "study.py").write_text(f"""
import os, signal, sys, jostle
def measure(run):
    friction = run.parameters["bodies.balls.friction"]
    if friction == float(sys.argv[1]):
        os.kill(os.getpid(), signal.SIGKILL)
    print("ran", friction, flush=True)
    return friction
rows = jostle.sweep({str(ramp)!r}, {{"bodies.balls.friction": [0.1, 0.2, 0.3]}}, 5, measure=measure, folder="rows", batch_bodies=0, backend="cpu")
print([row["measure"] for row in rows])""")
    killed = python("study.py", 0.3)
    assert (killed.returncode, killed.stdout) == (-signal.SIGKILL, "ran 0.1\nran 0.2\n")
    assert python("study.py", 0.1).stdout == "ran 0.3\n[0.1, 0.2, 0.3]\n"
    next((tmp_path / "rows").iterdir()).write_text('{"steps": ')
    assert python("study.py", 0).stdout.count("ran") == 1
    (tmp_path / "balls.csv").write_text("x,y,z\n0,3,0\n")
    assert python("study.py", 0).stdout.count("ran") == 3
