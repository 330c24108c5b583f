import gymnasium
import jostle
import numpy
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from jostle.envs import SceneEnv
from numpy.testing import assert_allclose, assert_array_equal


def cart_poles(count, **options):
    return gymnasium.make_vec("jostle/CartPole-v0", num_envs=count, **options)


@pytest.mark.filterwarnings("ignore:.*infinity")
@pytest.mark.parametrize("name", ["jostle/CartPole-v0", "jostle/Pusher-v0"])
def test_gymnasiums_checker_passes(name):
    env = gymnasium.make(name, render_mode="rgb_array").unwrapped
    check_env(env)
    assert env.render().shape == (400, 600, 3)


def test_cart_pole_moves_as_gymnasiums_does(backend):
    ours, theirs = cart_poles(1, backend=backend), gymnasium.make("CartPole-v1").unwrapped
    [start], _ = ours.reset(seed=3)
    assert_allclose(start, numpy.random.default_rng(3).uniform(-0.05, 0.05, 4), atol=1e-5)
    theirs.reset()
    theirs.state, theirs.tau = start, 0.02 / 20
    for action in [1, 1, 0, 0, 0, 1, 0, 1, 1, 0]:
        expected = [theirs.step(action)[0] for _ in range(20)][-1]
        assert_allclose(ours.step([action])[0][0], expected, atol=6e-3)


def play(envs, steps):
    return numpy.array([numpy.column_stack(envs.step(numpy.ones(envs.num_envs, int))[:4]) for _ in range(steps)])


def test_each_world_has_the_bits_of_its_seed_alone():
    batch, alone = cart_poles(8), cart_poles(1)
    batch.reset(seed=10)
    alone.reset(seed=15)
    record = play(batch, 30)
    assert record[:, 5, 5].sum() >= 2
    assert_array_equal(record[:, 5], play(alone, 30)[:, 0])


@pytest.mark.parametrize("mode", list(AutoresetMode))
def test_episodes_end_as_in_gymnasiums_own_vector_env(mode):
    ours = cart_poles(3, autoreset_mode=mode, max_episode_steps=9)
    theirs = gymnasium.vector.SyncVectorEnv([lambda: gymnasium.make("jostle/CartPole-v0", max_episode_steps=9)] * 3, autoreset_mode=mode)
    assert_array_equal(ours.reset(seed=1)[0], theirs.reset(seed=1)[0])
    for _ in range(22):
        one, other = ours.step([1, 1, 0]), theirs.step(numpy.array([1, 1, 0]))
        assert_array_equal(numpy.column_stack(one[:4]), numpy.column_stack(other[:4]))
        assert one[4].keys() == other[4].keys()
        ended = one[2] | one[3]
        if mode == AutoresetMode.SAME_STEP and ended.any():
            assert_array_equal(*(numpy.stack(step[4]["final_obs"][ended]) for step in (one, other)))
        elif mode == AutoresetMode.DISABLED and ended.any():
            assert_array_equal(*(envs.reset(options={"reset_mask": ended})[0] for envs in (ours, theirs)))


def test_arm_pushes_the_box_towards_the_goal():
    envs = gymnasium.make_vec("jostle/Pusher-v0", num_envs=16)
    start, _ = envs.reset(seed=0)
    steps = [envs.step(numpy.tile([0.5, 0], (16, 1))) for _ in range(36)]
    gaps = numpy.array([numpy.linalg.norm(seen[:, 6:8] - seen[:, 8:], axis=1) for seen in [start, *(step[0] for step in steps)]])
    assert all(envs.observation_space.contains(step[0]) for step in steps)
    assert (gaps.min(axis=0) < 0.7 * gaps[0]).all()
    assert any((step[1][step[2]] > 9).any() for step in steps)


def test_subclass_plays_its_own_scene(slide):
    class Curling(SceneEnv):
        def act(self, actions):
            self.simulation.apply_forces(self.simulation.named("crate"), actions * [10, 0, 0])

        def observe(self):
            return self.simulation.positions()

        def judge(self, observations, actions):
            return observations[:, 0], observations[:, 0] > 1

    envs = Curling(slide, 2, gymnasium.spaces.Box(-9, 9, (3,), float), gymnasium.spaces.Box(-1, 1, (1,)), steps_per_action=30)
    envs.reset()
    _, rewards, terminated, _, _ = envs.step([[1], [0]])
    assert_allclose(rewards, [1.5 + (5 - 4.905) / 8, 1.5 - 4.905 / 8], atol=0.02)
    assert terminated.tolist() == [True, False]
    assert isinstance(envs.simulation, jostle.Simulation)


def test_mistakes_are_named():
    envs = cart_poles(2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        envs.step([0, 1])
    envs.reset(seed=[4, None])
    for actions, kind, message in [([0], ValueError, "shape"), ([0, 2], ValueError, "Discrete"), ([0.5, 1], TypeError, "whole")]:
        with pytest.raises(kind, match=message):
            envs.step(actions)
    with pytest.raises(ValueError, match="reset_mask"):
        envs.reset(options={"reset_mask": [True]})
    envs.close()
    with pytest.raises(gymnasium.error.ClosedEnvironmentError):
        envs.reset()
