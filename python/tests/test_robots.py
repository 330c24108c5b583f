import copy
import math
from pathlib import Path

import jostle
import mujoco
import numpy
import pytest
from numpy.testing import assert_allclose, assert_array_equal

# Every kind of joint and actuator, a link with no joint, and a second free body.
CREATURE = """<mujoco><option timestep="0.002"/><default><geom contype="0" conaffinity="0"/></default><worldbody>
  <body name="trunk" pos="0 0 2" euler="10 20 30"><freejoint/><geom type="capsule" fromto="0 0 0 .3 .1 0" size=".08"/>
    <site name="nose" pos=".3 .1 0" euler="0 40 0"/>
    <body name="hump" pos="0 0 .1"><geom size=".07"/></body>
    <body name="thigh" pos="0 .1 0" euler="0 15 0">
      <joint name="yaw" axis="0 0 1" armature=".01"/><joint name="pitch" axis="0 1 0" pos=".02 0 0" ref="10"/>
      <geom type="box" size=".04 .05 .15" pos="0 0 -.15"/>
      <body name="shin" pos="0 0 -.3" euler="20 0 0"><joint type="ball" pos="0 0 .02"/><geom type="box" size=".04 .05 .1" pos="0 0 -.1"/>
        <body name="toe" pos="0 0 -.2"><joint name="reach" type="slide" axis="1 0 1"/><geom size=".06"/></body></body></body></body>
  <body name="toy" pos="1 0 1"><freejoint/><geom size=".1"/></body></worldbody>
  <tendon><fixed name="both"><joint joint="yaw" coef="1"/><joint joint="pitch" coef="-.5"/></fixed></tendon>
  <actuator><motor joint="yaw" gear="2" ctrlrange="-1 1"/><position joint="reach" kp="40" kv="2"/><motor name="pull" tendon="both"/></actuator>
</mujoco>"""

PUCK = """<mujoco><worldbody><geom type="plane" size="9 9 1"/><geom type="box" size=".5 20 20" pos="3.5 0 0"/>
  <body name="puck" pos="0 0 .1"><freejoint/><geom type="box" size=".2 .2 .1" mass="2"/><site name="eye" pos="-.3 0 0"/>
    <site name="side" pos=".1 0 0" euler="90 0 0"/>
    <body name="flag" pos="0 1 0"><joint name="mast" axis="0 0 1" armature="1"/><geom size=".05" mass="1e-3"/></body>
  </body></worldbody><actuator><motor joint="mast" gear=".1"/></actuator></mujoco>"""


@pytest.fixture
def start(tmp_path):
    def simulation(text, **options):
        (tmp_path / "robot.xml").write_text(text)
        return jostle.Simulation(tmp_path / "robot.xml", set={"settings.sleep": False}, **options)
    return simulation


def test_states_and_motion_are_mujocos(start, backend):
    model, random = mujoco.MjModel.from_xml_string(CREATURE), numpy.random.default_rng(0)
    simulation = start(CREATURE, worlds=3, backend=backend)
    robot, data = simulation.robot(), mujoco.MjData(model)
    assert (robot.links, robot.sites) == (("trunk", "hump", "thigh", "shin", "toe", "toy"), ("nose",))
    assert (robot.joints, robot.actuators) == (("yaw", "pitch", "reach"), ("yaw", "reach", "pull"))
    assert robot.joint_addresses.tolist() == [[7, 6], [8, 7], [13, 11]]
    assert robot.root_addresses.tolist() == [[0, 0], [14, 12]]

    data.qpos, data.qvel, data.ctrl = model.qpos0 + random.uniform(-0.4, 0.4, model.nq), random.normal(size=model.nv), [1.5, 0.1, -0.7]
    mujoco.mj_normalizeQuat(model, data.qpos)
    mujoco.mj_forward(model, data)
    robot.set_state(data.qpos, data.qvel, worlds=[2])
    robot.set_controls([data.ctrl], worlds=[False, False, True])
    state = robot.read()
    assert_allclose(state.qpos, [model.qpos0, model.qpos0, data.qpos], atol=1e-5)
    assert_allclose(state.qvel[2], data.qvel, atol=1e-5)
    assert_allclose(state.link_positions[2], data.xpos[1:], atol=1e-5)
    assert_allclose(abs((state.link_rotations[2] * numpy.roll(data.xquat[1:], -1, axis=1)).sum(axis=1)), 1, atol=1e-6)
    assert_allclose(state.link_angular_velocities[2], data.cvel[1:, :3], atol=1e-5)
    assert_allclose(state.site_positions[2], data.site_xpos, atol=1e-5)
    assert_allclose(state.centres_of_mass[2], data.subtree_com[0], atol=1e-5)
    assert_allclose(state.actuator_forces[2], data.qfrc_actuator[[6, 7, 11]], atol=1e-3)

    model.opt.integrator = mujoco.mjtIntegrator.mjINT_RK4
    mujoco.mj_step(model, data, 100)
    simulation.step(100)
    assert_allclose(robot.read().qpos[2], data.qpos, atol=0.01)


def test_contact_forces_and_imu(start):
    simulation = start(PUCK, worlds=2)
    robot = simulation.robot()
    with pytest.raises(ValueError, match="measure_contacts"):
        _ = robot.read().contact_forces
    robot.measure_contacts()
    robot.set_state([0, 0, 5, 1, 0, 0, 0, 0], [0, 0, 0, 0, 0, 2, 0], worlds=1)
    simulation.step(100)
    robot.read()
    simulation.step(2)
    state = robot.read()
    assert_allclose(state.contact_forces[:, 0], [[0, 0, 2.001 * 9.81], [0, 0, 0]], atol=0.05)
    assert_allclose(state.joint_forces[0, 0], [0, 0, 9.81e-3], atol=1e-3)
    # At rest it feels the floor. Falling, it feels only its turn. The site's y is up.
    assert_allclose(state.imu("side")[0], [[0, 9.81, 0], [-0.4, 0, 0]], atol=0.03)
    assert_allclose(state.imu("side")[1], [[0, 0, 0], [0, 2, 0]], atol=0.01)

    simulation.reset([True, True])
    assert not robot.read().contact_forces.any()
    assert_allclose(robot.read().imu("puck")[0], [[0, 0, 9.81]] * 2, atol=1e-5)


def test_lidar_and_depth_image(start, backend):
    robot = start(PUCK, worlds=2, backend=backend).robot()
    robot.set_state([1, 0, 2, math.sqrt(0.5), 0, 0, -math.sqrt(0.5), 0], worlds=1)
    inf = math.inf
    assert_allclose(robot.lidar("puck", 4), [[3, 0.95, inf, inf], [inf, 0.95, inf, inf]], atol=1e-3)
    assert_allclose(robot.lidar("puck", 4, sees_robot=False), [[3, inf, inf, inf], [inf, 2, inf, inf]], atol=1e-3)
    # The eye is behind its own link.
    assert_allclose(robot.lidar("eye", [[1, 0, 0], [0, 0, -2]], reach=3.5), [[3.3, 0.1], [inf, 2]], atol=1e-3)
    assert_allclose(robot.lidar("eye", [[1, 0, 0]], reach=3.2), inf)
    image = robot.depth_image("eye", (4, 2), reach=10, sees_robot=False)
    assert_allclose(image[0], [[3.3] * 4, [0.4] * 4], atol=1e-3)
    assert_allclose(image[1], [[2 / 0.75, 8, inf, inf], [2 / 0.75, 8, 8, 8]], atol=1e-2)


def test_worlds_differ_and_copies_keep_that(start):
    simulation = start(PUCK, worlds=3)
    robot = simulation.robot()
    robot.measure_contacts()
    robot.vary(mass_scale=9, gain_scale=9)
    robot.vary(mass_scale=[1, 2, 1], gain_scale=[1, 1, 3], friction=[0.1, 0.2, 0.1], gravity_scale=[1, 1, 0.5])
    robot.set_state(robot.read().qpos, [1, 0, 0, 0, 0, 0, 0])
    twin = copy.deepcopy(simulation)
    for own in simulation, twin:
        own.robot().set_controls(1)
        own.step(100)
    state = robot.read()
    assert_allclose(state.contact_forces[:, 0, 2], 2.001 * 9.81 * numpy.array([1, 2, 0.5]), rtol=0.02)
    assert_allclose(state.qvel[:, 0], 1 - 0.2 * 9.81 * numpy.array([0.1, 0.2, 0.05]), atol=0.01)
    assert_allclose(state.qvel[:, 6], [0.02, 0.02, 0.06], rtol=0.02)
    assert_array_equal(twin.robot().read().qpos, state.qpos)


def test_hinges_have_forces_armatures_friction_springs_and_gears(backend):
    wheels = [{"name": f"wheel{at}", "shape": "sphere", "radius": 0.5, "mass": 10, "position": [2 * at, 0, 0]} for at in range(3)]
    post = {"name": "post", "shape": "sphere", "radius": 0.1, "mass": 1e6, "position": [0, 3, 0]}
    simulation = jostle.Simulation({"settings": {"gravity": [0, 0, 0], "sleep": False}, "bodies": [post, *wheels]}, backend=backend)
    post, *wheels = simulation.ids()
    first, second, third = (
        simulation.add_joint("hinge", post, wheel, anchor=[2 * at, 0, 0], axis=[0, 0, 1], **keys)
        for at, (wheel, keys) in enumerate(zip(wheels, [{"armature": 3}, {}, {"coordinate": 1}], strict=True))
    )
    simulation.couple_joint(second, first, ratios=2)
    simulation.modify_joints(first, force=5, friction=1)
    simulation.modify_joints(third, passive_spring=[400, 40, 0.25])
    simulation.step(60)
    joints = simulation.read_joints()
    assert_allclose(joints.speeds, [0.5, 1, 0], atol=0.01)
    assert_allclose(joints.coordinates[2], 0.25, atol=0.005)


def test_mistakes_are_named(start, slide):
    with pytest.raises(jostle.UnknownIdError, match="no robot"):
        jostle.Simulation(slide, backend="cpu").robot()
    simulation = start(PUCK, worlds=2, backend="cpu")
    robot = simulation.robot()
    before = robot.read().qpos
    for call, kind, message in [
        (lambda: simulation.robot("dog"), jostle.UnknownIdError, "dog"),
        (lambda: robot.set_controls([1, 2]), ValueError, r"`controls` must have the shape \(2, 1\)"),
        (lambda: robot.set_controls([[0], [math.nan]]), ValueError, "`controls` has a NaN .* row 1"),
        (lambda: robot.set_controls(0, worlds=2), ValueError, "`worlds`"),
        (lambda: robot.set_controls(0, worlds=[True]), ValueError, "mask"),
        (lambda: robot.set_state([before[0] + 1, [0] * 8]), ValueError, "quaternion of zero in row 1"),
        (lambda: robot.set_state(before + 1, 1e30), ValueError, "`qvel`"),
        (lambda: robot.vary(friction=0.3, mass_scale=0), ValueError, "`mass_scale`"),
        (lambda: robot.lidar("eyes", 4), jostle.UnknownIdError, "did you mean 'eye'"),
        (lambda: robot.lidar("eye", [[0, 0, 0]]), ValueError, "`directions`"),
        (lambda: robot.depth_image("eye", field_of_view=90), ValueError, "in rad"),
    ]:
        with pytest.raises(kind, match=message):
            call()
    assert_array_equal(robot.read().qpos, before)


def test_link_of_several_bodies_is_one_link(start):
    feet = '<geom size=".1" pos="-.3 0 0" friction="2"/><geom size=".1" pos=".3 0 0" friction="3"/>'
    rock = '<body name="rock" pos="0 2 0"><geom size=".5"/></body>'
    simulation = start(f"""<mujoco><worldbody><geom type="plane" size="9 9 1"/>{rock}
      <body name="bar" pos="0 0 .1"><freejoint/>{feet}</body></worldbody></mujoco>""")
    robot = simulation.robot()
    robot.measure_contacts()
    robot.vary(mass_scale=[[1, 3]])
    simulation.step(150)
    state = robot.read()
    assert len(simulation.ids()) == 2
    assert_allclose(state.link_positions[0], [[0, 2, 0], [0, 0, 0.1]], atol=1e-3)
    assert_allclose(state.contact_forces[0, 1], [0, 0, 3 * robot.link_masses[1] * 9.81], atol=0.5)
    assert_allclose(state.contact_torques[0, 1], 0, atol=0.1)
    assert_allclose(robot.lidar("bar", 4, sees_robot=False)[0], [math.inf, 2 - math.sqrt(0.24), math.inf, math.inf], atol=1e-3)


def test_rollback_repeats_what_is_sensed(start):
    simulation = start(PUCK)
    robot = simulation.robot()
    robot.measure_contacts()
    checkpoint = simulation.checkpoint()
    simulation.step(20)
    forces = robot.read().contact_forces
    simulation.reset()
    simulation.roll_back(checkpoint)
    simulation.step(20)
    assert forces[0, 0, 2] > 10
    assert_array_equal(robot.read().contact_forces, forces)


def test_gripper_holds_a_cube_without_creep():
    simulation = jostle.Simulation(Path(__file__).parents[2] / "compare/gripper.xml", set={"settings.sleep": False})
    robot, heights = simulation.robot(), []
    robot.set_controls([0, 0.02, 0.02])
    for _ in range(2):
        simulation.step(300)
        heights.append(robot.read().link_positions[0, robot.links.index("cube"), 2])
    assert heights[0] > 0.41
    assert heights[1] == pytest.approx(heights[0], abs=1e-5)


def test_link_with_no_joint_is_scaled_alone(start):
    simulation = start(CREATURE, worlds=2)
    robot, model = simulation.robot(), mujoco.MjModel.from_xml_string(CREATURE)
    factors = numpy.array([1.3, 7, 0.6, 1.7, 1, 1])
    for earlier in numpy.random.default_rng(0).uniform(0.3, 3, (5, 1, 6)):
        robot.vary([1], mass_scale=earlier)
    robot.vary(mass_scale=[factors, factors])
    model.body_mass[1:] *= factors
    model.body_inertia[1:] *= factors[:, None]
    mujoco.mj_setConst(model, mujoco.MjData(model))
    data = mujoco.MjData(model)
    data.ctrl[:] = 0.3
    robot.set_controls(0.3)
    mujoco.mj_forward(model, data)
    assert_allclose(robot.read().centres_of_mass[0], data.subtree_com[0], atol=1e-5)
    simulation.step(100)
    mujoco.mj_step(model, data, 100)
    assert_allclose(robot.read().qpos, [data.qpos] * 2, atol=0.02)


def test_friction_of_a_pair_is_varied_too(start):
    simulation = start("""<mujoco><worldbody><geom name="floor" type="plane" size="5 5 1"/>
      <body pos="0 0 .05"><freejoint/><geom name="sled" type="box" size=".1 .1 .05"/></body></worldbody>
      <contact><pair geom1="floor" geom2="sled" friction=".8 .8"/></contact></mujoco>""", worlds=2)
    robot = simulation.robot()
    robot.vary([1], friction=0.1)
    robot.set_state(robot.read().qpos, [2, 0, 0, 0, 0, 0])
    simulation.step(100)
    assert_allclose(robot.read().qvel[:, 0], 2 - 0.2 * 9.81 * numpy.array([0.8, 0.1]), atol=0.01)


def test_accelerometer_feels_gravcomp_and_goes_on_in_a_copy(start):
    simulation = start("""<mujoco><worldbody><body name="lift" gravcomp="1"><joint name="rise" type="slide"/><geom size=".1" mass="1"/></body>
      </worldbody><actuator><motor joint="rise"/></actuator></mujoco>""")
    simulation.robot().set_controls(2)
    simulation.robot().read()
    checkpoint, twin = simulation.checkpoint(), copy.deepcopy(simulation)
    simulation.step(3)
    simulation.roll_back(checkpoint)
    for own in simulation, twin:
        own.step(5)
        assert_allclose(own.robot().read().imu("lift")[0], [[0, 0, 11.81]], atol=1e-3)
