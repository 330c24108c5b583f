import gymnasium
import numpy
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from jostle.envs import RobotEnv
from numpy.testing import assert_allclose, assert_array_equal

WALKERS = ["Ant", "HalfCheetah", "Hopper", "Humanoid"]

BOX = '<inertial><mass value="1"/><inertia ixx=".01" iyy=".01" izz=".01" ixy="0" ixz="0" iyz="0"/></inertial>' \
      '<collision><geometry><box size=".3 .3 .2"/></geometry></collision>'
WORM = f"""<robot name="worm"><link name="head">{BOX}</link><link name="tail">{BOX}</link>
  <joint name="waist" type="revolute"><parent link="head"/><child link="tail"/><origin xyz="-.4 0 0"/><axis xyz="0 1 0"/>
    <limit lower="-1" upper="1" effort="10" velocity="10"/></joint></robot>"""


@pytest.fixture
def worm(tmp_path):
    (tmp_path / "worm.urdf").write_text(WORM)
    return tmp_path / "worm.urdf"


@pytest.mark.filterwarnings("ignore:.*infinity", "ignore:.*normalized space")
@pytest.mark.parametrize("name", [*WALKERS, "Robot"])
def test_gymnasiums_checker_passes(name, worm):
    env = gymnasium.make(f"jostle/{name}-v0", render_mode="rgb_array", **{"file": worm} if name == "Robot" else {}).unwrapped
    check_env(env)
    assert env.render().std() > 5


@pytest.mark.parametrize("name", WALKERS)
def test_walkers_start_and_earn_as_gymnasiums_do(name, tmp_path, monkeypatch):
    # MuJoCo writes its warnings to a file there.
    monkeypatch.chdir(tmp_path)
    ours, theirs = gymnasium.make_vec(f"jostle/{name}-v0", num_envs=2), gymnasium.make(f"{name}-v5")
    assert (ours.single_observation_space, ours.single_action_space) == (theirs.observation_space, theirs.action_space)
    assert ours.action_time == pytest.approx(theirs.unwrapped.dt)
    start, expected = ours.reset(seed=4)[0][1], theirs.reset(seed=5)[0]
    if name in ("Ant", "Humanoid"):
        # Gymnasium shows the noise in its first quaternion.
        expected[1:5] /= numpy.linalg.norm(expected[1:5])
    assert_allclose(start, expected, atol=1e-4)

    # From the middle of each joint's range, and in the air.
    model, data, action = theirs.unwrapped.model, theirs.unwrapped.data, 0.1 * numpy.cos(numpy.arange(theirs.action_space.shape[0]))
    qpos, is_limited = data.qpos.copy(), model.jnt_limited.astype(bool)
    qpos[model.jnt_qposadr[is_limited]] = model.jnt_range[is_limited].mean(axis=1) / (3 if name == "Humanoid" else 1)
    qpos[2 if name in ("Ant", "Humanoid") else 1] += 0.1 if name == "Ant" else 0.3
    theirs.unwrapped.set_state(qpos, data.qvel.copy())
    ours.robot.set_state(qpos, data.qvel)
    ours.observe()
    (seen, rewards, ended, _, infos), (expected, reward, is_ended, _, info) = ours.step([action] * 2), theirs.step(action)
    assert_allclose(seen[1, : model.nq - 2], expected[: model.nq - 2], atol=0.02)
    assert (rewards[1], ended[1]) == (pytest.approx(reward, abs=0.05), is_ended)
    for key in [key for key in info if key.startswith(("reward", "x_", "y_"))]:
        assert infos[key][1] == pytest.approx(info[key], abs=0.05)


def test_standing_ant_feels_its_weight_on_its_feet():
    envs = gymnasium.make_vec("jostle/Ant-v0", num_envs=2, reset_noise_scale=0, contact_force_range=(-99, 99), terminate_when_unhealthy=False)
    envs.reset(seed=0)
    loads = [envs.step(numpy.zeros((2, 8)))[0][0, 27:] for _ in range(40)][-1].reshape(13, 6)
    assert_allclose(loads[3::3, 5], envs.robot.link_masses.sum() * 9.81 / 4, rtol=0.05)
    assert_allclose(loads[:, :3].sum(axis=0), 0, atol=0.05)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_hoppers_end_and_start_again_as_each_would_alone(mode):
    options = {"healthy_angle_range": (-0.02, 0.02), "vary": {"mass_scale": (0.5, 2), "friction": (0.5, 1)}}
    ours = gymnasium.make_vec("jostle/Hopper-v0", num_envs=2, autoreset_mode=mode, **options)
    theirs = gymnasium.vector.SyncVectorEnv([lambda: gymnasium.make("jostle/Hopper-v0", **options)] * 2, autoreset_mode=mode)
    assert_array_equal(ours.reset(seed=1)[0], theirs.reset(seed=1)[0])
    actions, endings = numpy.array([[-1, -1, 1], [-0.2, 0, 0]]), 0
    for _ in range(12):
        one, other = ours.step(actions), theirs.step(actions)
        assert_array_equal(numpy.column_stack(one[:4]), numpy.column_stack(other[:4]))
        assert one[4].keys() == other[4].keys()
        endings += one[2].sum()
    assert endings >= 2


def test_any_file_is_an_environment(worm):
    envs = RobotEnv(
        worm, 3, reset_noise=0, vary={"mass_scale": (1, 2)},
        reward=lambda state, actions: state.link_positions[:, 0, 2], terminated=lambda state: state.qpos[:, 7] > 0.3,
    )
    start, _ = envs.reset(seed=0)
    assert_allclose(start, [[0.105, 1, 0, 0, 0, 0] + [0] * 7] * 3, atol=1e-6)
    masses = envs.simulation.properties(envs.robot.link_ids[:, 0]).masses
    assert len(set(masses)) == 3 and (1 < masses).all() and (masses < 2).all()
    steps = [envs.step([[0], [10], [0]]) for _ in range(20)]
    assert_allclose(steps[-1][1][::2], 0.1, atol=1e-3)
    assert numpy.any([step[2] for step in steps], axis=0).tolist() == [False, True, False]


def test_mistakes_are_named(worm):
    for options, message in [
        ({"vary": {"mass": (1, 2)}}, "'mass_scale'"),
        ({"vary": {"friction": (2, 1)}}, "range"),
        ({"observation": lambda state: state.qpos[0]}, "`observation` must give a row for each of 2"),
    ]:
        with pytest.raises(ValueError, match=message):
            RobotEnv(worm, 2, backend="cpu", **options)


def test_walkers_need_no_mujoco(python):
    done = python("-c", """
import sys
sys.modules["mujoco"] = None
import gymnasium, jostle
print(gymnasium.make_vec("jostle/Ant-v0", num_envs=2, backend="cpu").reset()[0].shape)""")
    assert done.stdout == "(2, 105)\n", done.stderr


def test_seed_repeats_after_other_masses(tmp_path):
    (tmp_path / "worm.urdf").write_text(WORM.replace('ixy="0"', 'ixy=".002"').replace('izz=".01"', 'izz=".013"'))
    envs, runs = RobotEnv(tmp_path / "worm.urdf", 2, vary={"mass_scale": (0.5, 2)}), []
    for seed in 1, 2, 3, 1:
        envs.reset(seed=seed)
        runs.append([envs.step([[3.0], [-3.0]])[0] for _ in range(5)])
    assert_array_equal(runs[0], runs[-1])
