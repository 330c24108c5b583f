import math
import os
import threading

import jostle
import numpy
import pytest

BALL = {"shape": "sphere", "radius": 0.5}
UP = [0, 1, 0]

MISTAKES = [
    (lambda run, ids: run.apply_forces(ids, numpy.zeros((3, 3))), ValueError, r"`forces` must have the shape \(2, 3\)"),
    (lambda run, ids: run.apply_forces(ids, [UP, [0, 1]]), ValueError, "`forces` must be a regular array"),
    (lambda run, ids: run.apply_forces(ids, [UP, [0, math.nan, 0]]), ValueError, "`forces` has a NaN in row 1"),
    (lambda run, ids: run.apply_impulses(ids, [UP, [0, math.inf, 0]]), ValueError, "`impulse`"),
    (lambda run, ids: run.apply_torques(ids, numpy.zeros((2, 3), complex)), TypeError, "not dtype complex128"),
    (lambda run, ids: run.apply_torques(ids, None), TypeError, "not NoneType"),
    (lambda run, ids: run.set_poses(ids, UP, [[0, 0, 0, 1], [0, 0, 0, 0]]), ValueError, "`rotation`"),
    (lambda run, ids: run.set_linear_velocities(ids.astype(float), UP), TypeError, "integer ids"),
    (lambda run, ids: run.positions([True, False]), TypeError, "integer ids"),
    (lambda run, ids: run.positions(-1), jostle.UnknownIdError, "id -1"),
    (lambda run, ids: run.set_linear_velocities([ids[0], 0], UP), jostle.UnknownIdError, "id 0: .* is not in this world"),
    (lambda run, ids: run.remove_bodies([ids[0], 0]), jostle.UnknownIdError, "id 0"),
    (lambda run, ids: run.move_to(ids, UP), ValueError, "must be kinematic"),
    (lambda run, ids: run.modify_bodies(ids, frction=1), ValueError, "did you mean 'friction'"),
    (lambda run, ids: run.modify_bodies(ids, mass=[5, -1]), ValueError, "row 1: `mass`"),
    (lambda run, ids: run.add_bodies(shape="sphere", radius=[1, -1]), ValueError, "row 1: `radius`"),
    (lambda run, ids: run.add_bodies(shape="sphere", radius=[1, 1], mass=[1, 2, 3]), ValueError, r"`mass` must have the shape \(2,\)"),
    (lambda run, ids: run.add_bodies(shape="sphere", radios=1), jostle.SceneError, "did you mean `radius`"),
    (lambda run, ids: run.add_bodies(**BALL, world=[-1]), ValueError, "world"),
    (lambda run, ids: run.add_bodies(**BALL, remove_at=1), jostle.SceneError, "remove_at: works only in a scene"),
    (lambda run, ids: run.add_joint("hinge", *ids, anchor=UP), jostle.SceneError, "axis: is missing"),
    (lambda run, ids: run.read_joints(3), jostle.UnknownIdError, "joint 3"),
    (lambda run, ids: run.named("crate"), jostle.UnknownIdError, "'crate'"),
    (lambda run, ids: run.cast_rays(UP, [0, 0, 0]), ValueError, "`direction`"),
    (lambda run, ids: run.overlaps("sphere", UP), TypeError, "must be a dict"),
    (lambda run, ids: run.reset([0]), TypeError, "`mask` must be booleans"),
    (lambda run, ids: run.reset([True, True]), ValueError, r"`mask` must have the shape \(1,\)"),
    (lambda run, ids: run.step(-1), ValueError, "`steps` must be from 0"),
    (lambda run, ids: run.step(1.5), TypeError, "`steps` must be a whole number"),
    (lambda run, ids: run.set_settings(time_step=0), jostle.SceneError, "time_step"),
    (lambda run, ids: run.picture((0, 10)), ValueError, "`size`"),
    (lambda run, ids: run.save("/no/such/folder/run"), FileNotFoundError, "/no/such/folder"),
    (lambda run, ids: jostle.Recorder(run, "states.xlsx"), ValueError, "csv"),
]


@pytest.mark.parametrize(("mistake", "kind", "message"), MISTAKES)
def test_mistake_is_named_and_changes_nothing(mistake, kind, message):
    simulation = jostle.Simulation()
    simulation.remove_bodies(simulation.add_bodies(**BALL))
    ids = simulation.add_bodies(**BALL, position=[[0, 0, 0], [3, 0, 0]])
    before = simulation.summary()["state_hash"], simulation.properties().masses.tolist()
    with pytest.raises(kind, match=message):
        mistake(simulation, ids)
    assert (simulation.summary()["state_hash"], simulation.properties().masses.tolist()) == before


@pytest.mark.parametrize(("scene", "options", "kind", "message"), [
    ({"bodies": [{**BALL, "frction": 1}]}, {}, jostle.SceneError, r"^key bodies\[0\].*did you mean `friction`"),
    ({"bodies": [{**BALL, "position": [0, math.nan, 0]}]}, {}, ValueError, r"`bodies\[0\].position\[1\]` is NaN"),
    ({"bodies": [{**BALL, "mass": object()}]}, {}, TypeError, r"`bodies\[0\].mass` must be"),
    ({"bodies": [BALL]}, {"set": {"bodies.crate.mass": 1}}, jostle.SceneError, "no entry .* has the name"),
    ({"bodies": [{**BALL, "sink": True}]}, {"worlds": 2}, jostle.SceneError, "with a sink cannot be one of many worlds"),
    ("ball-pile", {"worlds": 10**6}, jostle.SceneError, "the limit is"),
    ("missing.toml", {}, jostle.SceneError, "missing.toml"),
    (3, {}, TypeError, "a scene must be"),
    ("cradle", {"backend": "cuda"}, ValueError, "unknown backend 'cuda'"),
    ("cradle", {"adapter": "no such card"}, jostle.AdapterError, "matches none of"),
])
def test_bad_scene_is_refused(scene, options, kind, message):
    with pytest.raises(kind, match=message):
        jostle.Simulation(scene, **options)


def test_machine_with_no_adapter_is_told_what_to_install(python):
    done = python("-c", """
import jostle
jostle.Simulation("cradle", backend="cpu").step(2)
jostle.Simulation("cradle")""", env={**os.environ, "VK_DRIVER_FILES": "/none", "VK_ICD_FILENAMES": "/none", "WGPU_BACKEND": "vulkan"})
    assert done.returncode == 1
    assert "AdapterError: no GPU adapter: install" in done.stderr


def test_forked_process_is_refused_the_gpu_and_the_parent_goes_on(python):
    done = python("-u", "-c", """
import os, sys, jostle
simulation = jostle.Simulation("cradle")
simulation.step()
if os.fork() == 0:
    for use in simulation.step, simulation.positions, jostle.adapters, lambda: jostle.Simulation("cradle"):
        try:
            use()
        except RuntimeError as error:
            print("refused" if "fork" in str(error) else error)
    del simulation
    jostle.Simulation("cradle", backend="cpu").step(2)
    sys.exit(0)
print(os.wait()[1])
simulation.step(2)
print(simulation.steps)""")
    assert (done.returncode, done.stdout.split()) == (0, ["refused"] * 4 + ["0", "3"]), done.stderr


def test_ctrl_c_stops_between_steps(python):
    done = python("-c", """
import os, signal, threading, jostle
signal.signal(signal.SIGINT, signal.default_int_handler)
simulation, twin = jostle.Simulation("cradle"), jostle.Simulation("cradle")
simulation.step(2)
threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
try:
    simulation.step(10**12)
except KeyboardInterrupt:
    twin.step(simulation.steps)
    print(twin.summary()["state_hash"] == simulation.summary()["state_hash"])""")
    assert (done.returncode, done.stdout) == (0, "True\n"), done.stderr


def test_other_threads_run_during_a_step_and_cannot_enter_it():
    simulation, refusals, stop = jostle.Simulation("box-pile", bodies=300, backend="cpu"), [], threading.Event()

    def pry():
        while not stop.wait(0.001):
            try:
                _ = simulation.steps
            except RuntimeError as error:
                refusals.append(str(error))
                stop.set()

    thread = threading.Thread(target=pry)
    thread.start()
    for _ in range(1000):
        try:
            simulation.step()
        except RuntimeError as error:
            assert "another thread" in str(error)
        if refusals:
            break
    stop.set()
    thread.join()
    assert refusals == ["another thread is using this object"]
