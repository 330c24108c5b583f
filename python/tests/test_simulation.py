import copy
import math
import pickle

import jostle
import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal

SPACE = {"settings": {"gravity": [0, 0, 0], "sleep": False}}
BALL = {"shape": "sphere", "radius": 0.5}


def test_summary_is_the_command_lines(ramp, backend, program, untimed):
    simulation = jostle.Simulation(ramp, set={"bodies.balls.friction": 0.1}, backend=backend)
    simulation.step()
    simulation.step(59)
    theirs = program(ramp, "--steps", 60, "--set", "bodies.balls.friction=0.1", "--backend", backend)
    assert untimed(simulation.summary()) == untimed(theirs)
    assert simulation.summary()["ms_per_step"] > 0


def test_roll_back_replays_a_scene_with_its_emitters_and_sinks(backend):
    emitter = {**BALL, "position": [0, 4, 0], "emit": {"rate": 30, "half_extents": [3, 0.6, 3]}}
    sink = {"shape": "box", "half_extents": [9, 1, 9], "kind": "static", "sink": True}
    simulation = jostle.Simulation({"bodies": [emitter, sink]}, backend=backend)
    simulation.step(20)
    checkpoint = simulation.checkpoint()

    def ending():
        simulation.step(60)
        return [simulation.summary()[key] for key in ("steps", "state_hash", "emitted", "sinks")], simulation.ids().tolist()

    expected = ending()
    simulation.add_bodies(**BALL)
    simulation.roll_back(checkpoint)
    assert simulation.steps == checkpoint.step == 20
    assert ending() == expected
    assert expected[0][3][0]["count"] > 5
    with pytest.raises(ValueError, match="another world"):
        jostle.Simulation(backend=backend).roll_back(checkpoint)
    with pytest.raises(TypeError, match="checkpoint"):
        simulation.roll_back(20)


def test_built_in_scene_has_the_command_lines_hash(program):
    simulation = jostle.Simulation("box-tumble", bodies=60)
    simulation.step(30)
    assert simulation.summary()["state_hash"] == program("box-tumble", "--bodies", 60, "--steps", 30)["state_hash"]
    assert simulation.positions().shape == (60, 3)
    assert "box-tumble" in jostle.built_in_scenes()


def test_crate_slides_as_far_as_friction_lets_it(slide, backend):
    simulation = jostle.Simulation(slide, backend=backend)
    simulation.step(60)
    assert_allclose(simulation.positions(), [[9 / (2 * 0.5 * 9.81), 0.5, 0]], atol=0.02)
    assert (simulation.steps, simulation.time) == (60, pytest.approx(1))


def test_rows_go_by_number_when_slots_are_used_again(backend):
    simulation = jostle.Simulation(backend=backend)
    first = simulation.add_bodies(**BALL, position=[[0, 0, 0], [2, 0, 0], [4, 0, 0]])
    simulation.remove_bodies(first[0])
    simulation.add_bodies(**BALL, position=[6, 0, 0])
    simulation.add_bodies(**BALL, position=[8, 0, 0], kind="static")
    assert simulation.positions()[:, 0].tolist() == [2, 4, 6]
    assert simulation.properties().numbers.tolist() == [1, 2, 3]
    assert simulation.positions(first[[2, 1, 2]])[:, 0].tolist() == [4, 2, 4]
    simulation.set_kind(first[1], "static")
    assert simulation.positions()[:, 0].tolist() == [4, 6]
    assert len(simulation.ids(static=True)) == 4


def test_lists_doubles_and_strided_arrays_agree():
    points = numpy.random.default_rng(1).integers(0, 50, (20, 3))
    wide = numpy.zeros((40, 6))
    wide[::2, ::2] = points
    for form in points.tolist(), points.astype(">f4"), numpy.asfortranarray(points, float), wide[::2, ::2]:
        simulation = jostle.Simulation(SPACE)
        ids = simulation.add_bodies(shape="sphere", radius=numpy.linspace(0.1, 0.2, 20), position=form, tag=[2**64 - 1] * 20)
        simulation.set_linear_velocities(ids[::-1], form)
        assert_array_equal(simulation.positions(), points)
        assert_array_equal(simulation.linear_velocities(), points[::-1])
        assert simulation.properties().tags.tolist() == [2**64 - 1] * 20
        assert_allclose(simulation.properties().radii, numpy.linspace(0.1, 0.2, 20), rtol=1e-6)


def test_large_column_is_the_same_as_a_few_of_its_rows():
    simulation = jostle.Simulation(SPACE)
    points = numpy.random.default_rng(2).integers(-4000, 4000, (300_000, 3)) / 8
    ids = simulation.add_bodies(**BALL, position=points)
    assert_array_equal(simulation.positions(), points)
    assert_array_equal(simulation.positions(ids[[-1, 0]]), points[[-1, 0]])


def test_forces_and_impulses_follow_newton(backend):
    simulation = jostle.Simulation(SPACE, backend=backend)
    ids = simulation.add_bodies(**BALL, mass=[1, 2], position=[[0, 0, 0], [5, 0, 0]])
    simulation.apply_forces(ids, [60, 0, 0])
    simulation.apply_torques(ids, [6, 0, 0])
    simulation.step(2)
    simulation.apply_impulses(ids, [0, 2, 0], simulation.positions() + [0.5, 0, 0])
    simulation.apply_angular_impulses(ids[0], [0, 0.3, 0])
    states = simulation.states()
    assert_allclose(states.linear_velocities, [[1, 2, 0], [0.5, 1, 0]], atol=1e-4)
    assert_allclose(states.angular_velocities, [[1, 3, 10], [0.5, 0, 5]], atol=1e-3)
    assert_allclose(simulation.totals().momentum, [2, 4, 0], atol=1e-4)


def test_kinematic_body_goes_to_its_target_and_a_blast_throws():
    simulation = jostle.Simulation(SPACE)
    paddle, ball = simulation.add_bodies(**BALL, kind="kinematic"), simulation.add_bodies(**BALL, position=[10, 0, 0])
    simulation.move_to(paddle, [0, 0.1, 0])
    simulation.apply_blast([9, 0, 0], 2, 4)
    simulation.step(3)
    assert_allclose(simulation.positions(paddle), [[0, 0.1, 0]], atol=1e-5)
    assert_allclose(simulation.linear_velocities(ball), [[2, 0, 0]], atol=1e-4)


def test_servo_turns_an_arm_and_a_weld_breaks(backend):
    simulation = jostle.Simulation(backend=backend)
    post = simulation.add_bodies(**BALL, kind="static")
    arm, load = simulation.add_bodies(**BALL, mass=1, position=[[2, 0, 0], [0, -2, 0]])
    hinge = simulation.add_joint("hinge", post, arm, anchor=[0, 0, 0], axis=[0, 1, 0], stiffness=400, damping=80, target=0, name="servo")
    weld = simulation.add_joint("fixed", post, load, anchor=[0, -1, 0])
    simulation.modify_joints(simulation.joints("servo"), target=0.7)
    simulation.step(90)
    readings = simulation.read_joints([hinge, weld])
    assert readings.coordinates[0] == pytest.approx(0.7, abs=0.01)
    assert_allclose(readings.forces[1], [0, 9.81, 0], atol=0.05)
    simulation.modify_joints(weld, break_force=5)
    simulation.step(2)
    assert simulation.broken().tolist() == [False, True]
    assert [(event.kind, event.joint) for event in simulation.events()] == [("joint_broke", weld)]
    simulation.remove_joints(weld)
    assert simulation.joints().tolist() == [hinge]


def test_queries_find_the_crate(slide, backend):
    simulation = jostle.Simulation(slide, backend=backend)
    [crate] = simulation.named("crate")
    hits = simulation.cast_rays([0, 3, 0], [[0, -1, 0], [0, 1, 0]])
    assert (hits.ids.tolist(), hits.distances.tolist()) == ([crate, -1], [pytest.approx(2), math.inf])
    assert simulation.cast_rays([0, 3, 0], [0, -1, 0], lengths=[1, 5], worlds=[0, 1]).ids.tolist() == [-1, -1]
    assert simulation.cast_shapes(BALL, [0, 3, 0], [0, -1, 0]).distances == pytest.approx([1.5], abs=1e-3)
    assert [ids.tolist() for ids in simulation.overlaps(BALL, [[0, 1.2, 0], [0, 3, 0]])] == [[crate], []]


def test_landing_is_an_event_and_then_a_load(backend):
    simulation = jostle.Simulation({"bodies": [{"kind": "static", "shape": "plane"}]}, backend=backend)
    [ball] = simulation.add_bodies(**BALL, mass=2, position=[0, 1.5, 0], hit_speed=1, contact_force=True)
    simulation.step(45)
    [hit] = simulation.events()
    assert (hit.kind, hit.speed) == ("hit", pytest.approx(math.sqrt(2 * 9.81), rel=0.02))
    assert_allclose(simulation.contact_forces(ball).normal, [[0, 19.62, 0]], atol=0.2)
    assert abs(simulation.contacts().forces[:, 1]).tolist() == [pytest.approx(19.62, rel=0.01)]


def test_wall_map_carries_the_weight(tmp_path):
    (tmp_path / "floor.obj").write_text("v -2 0 -2\nv -2 0 2\nv 2 0 2\nv 2 0 -2\nf 1 2 3 4\n")
    floor = {"name": "floor", "kind": "static", "shape": "mesh", "file": tmp_path / "floor.obj"}
    simulation = jostle.Simulation({"bodies": [floor, {**BALL, "mass": 8, "position": numpy.array([1, 0.5, -0.5])}]})
    simulation.step(10)
    simulation.start_wall_map(simulation.named("floor"))
    simulation.step(10)
    loads = simulation.wall_map(simulation.named("floor"))
    assert loads.triangles.shape == (2, 3, 3)
    assert sorted(loads.pressure) == pytest.approx([0, 9.81], abs=0.1)


def test_character_walks(slide):
    simulation = jostle.Simulation(slide)
    walker = jostle.Character(simulation, 0.3, 1.8, [0, 0, 5])
    for _ in range(10):
        walker.walk([0, 0, 6])
        simulation.step()
    assert_allclose(walker.position, [0, 0, 6], atol=0.03)
    assert walker.ground == simulation.named("floor")[0]


def test_character_comes_back_with_its_simulation(slide):
    simulation = jostle.Simulation(slide)
    walker = jostle.Character(simulation, 0.3, 1.8, [0, 1, 5], mass=60, strength=300)
    walker.walk([0, 0, 6])
    simulation.step()
    twin = copy.copy(simulation)
    (resumed,) = jostle.Character.all_in(twin)
    for character in walker, resumed:
        character.walk([1, 0, 0])
    assert resumed.body == walker.body
    assert list(resumed.position) == list(walker.position)


def test_saved_pickled_and_copied_runs_go_on_alike(ramp, backend, tmp_path, program):
    simulation = jostle.Simulation(ramp, backend=backend)
    simulation.step(30)
    simulation.save(tmp_path / "run.jostle")
    twins = [jostle.Simulation.resume(tmp_path / "run.jostle", backend=backend), pickle.loads(pickle.dumps(simulation)), copy.copy(simulation)]
    for twin in simulation, *twins:
        twin.step(30)
    resumed = program("--resume", tmp_path / "run.jostle", "--steps", 30, "--backend", backend)
    assert {twin.summary()["state_hash"] for twin in [simulation, *twins]} == {resumed["state_hash"]}


def test_masked_reset_touches_no_other_world(slide, backend):
    simulation = jostle.Simulation(slide, worlds=[{"bodies.crate.friction": friction} for friction in (0.1, 0.3, 0.5)], backend=backend)
    simulation.step(20)
    before = simulation.positions()
    assert before[0, 0] > before[1, 0] > before[2, 0]
    simulation.reset([False, True, False])
    assert_array_equal(simulation.positions(), [before[0], [0, 0.5, 0], before[2]])
    simulation.reset()
    simulation.step(20)
    assert_array_equal(simulation.positions(simulation.named("crate")), before)


def test_picture_shows_the_crate(slide, backend):
    simulation = jostle.Simulation(slide, backend=backend)
    before = simulation.picture((80, 60))
    simulation.remove_bodies(simulation.named("crate"))
    changed = (simulation.picture((80, 60)) != before).any(axis=2)
    assert (before.shape, before.dtype) == ((60, 80, 3), numpy.uint8)
    assert changed[30, 40] and not changed[0, 0]


def test_recorder_writes_what_the_program_does(ramp, tmp_path, program):
    simulation = jostle.Simulation(ramp)
    with jostle.Recorder(simulation, tmp_path / "ours.csv") as states, jostle.Recorder(simulation, tmp_path / "log.csv", "log") as log:
        for steps in 0, 40:
            simulation.step(steps)
            states.write()
            log.write()
    program(ramp, "--steps", 40, "--out", tmp_path / "theirs.csv")
    assert (tmp_path / "ours.csv").read_text() == (tmp_path / "theirs.csv").read_text()
    assert len((tmp_path / "log.csv").read_text().splitlines()) == 3


def test_warnings_are_pythons_and_come_once():
    with pytest.warns(jostle.SimulationWarning, match="time_step .* is far too long") as caught:
        simulation = jostle.Simulation({"settings": {"max_substeps": 4}, "bodies": [{"shape": "sphere", "radius": 0.001}]})
    assert caught[0].filename == __file__
    simulation.step(3)
    simulation = jostle.Simulation({"bodies": [{**BALL, "position": [9.9999e6, 0, 0], "linear_velocity": [200, 0, 0]}]})
    with pytest.warns(jostle.SimulationWarning, match="set aside"):
        simulation.step(100)
    simulation.step(2)
    assert simulation.states().set_aside.all()


def test_settings_change_and_progress_adds_up(slide):
    simulation, done = jostle.Simulation(slide), []
    simulation.set_settings(gravity=numpy.array([0, 2, 0]), time_step=0.01)
    simulation.step(50, progress=done.append)
    simulation.step(50, progress=True)
    assert (sum(done), simulation.settings()["gravity"]) == (50, [0, 2, 0])
    assert simulation.linear_velocities()[0, 1] == pytest.approx(2, rel=1e-3)


def test_modified_position_takes_effect_at_once(slide, backend):
    simulation = jostle.Simulation(slide, backend=backend)
    crate = simulation.named("crate")
    simulation.step(10)
    simulation.modify_bodies(crate, friction=0.1)
    assert simulation.positions(crate)[0, 0] > 0.3
    simulation.modify_bodies(crate, position=[0, 0.5, 0])
    assert simulation.positions(crate).tolist() == [[0, 0.5, 0]]
