"""Runs the same robots in Jostle and in MuJoCo, and puts the results into docs/validation.md.

It exits with 1 if one is out of its range.
"""

import argparse
import math
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import gymnasium
import jostle
import mujoco
import numpy

HERE = Path(__file__).resolve().parent
MODELS = Path(gymnasium.__file__).parent / "envs/mujoco/assets"
ROBOTS = ["hopper", "half_cheetah", "walker2d_v5", "ant", "humanoid"]
AWAKE = {"settings.sleep": False}

# Gymnasium's cheetah has a deprecated attribute, which MuJoCo would tell of for each world, and write to a file.
mujoco.set_mju_user_warning(lambda message: None)


def cell(value: float, most: float) -> str:
    return f"{value:.2g}" + ("" if value <= most else " **(out of range)**")


def row(*cells: object) -> str:
    return "| " + " | ".join(map(str, cells)) + " |"


def heading(*cells: str) -> str:
    return row(*cells) + "\n" + "|---" * len(cells) + "|"


def both(file: Path, **values: Any) -> tuple[Any, Any, Any]:
    model = mujoco.MjModel.from_xml_path(str(file))
    return jostle.Simulation(file, set=AWAKE | {f"settings.{key}": value for key, value in values.items()}), model, mujoco.MjData(model)


def unhindered(name: str, folder: Path) -> Path:
    """Gymnasium's model with no contacts and no limits."""
    tree = ElementTree.parse(MODELS / f"{name}.xml")
    for geom in tree.iter("geom"):
        geom.attrib |= {"contype": "0", "conaffinity": "0"}
    for joint in tree.findall("worldbody//joint") + tree.findall("default/joint"):
        joint.set("limited", "false")
    tree.write(folder / f"{name}.xml")
    return folder / f"{name}.xml"


def free_motion() -> Iterator[str]:
    """Every joint starts bent and moving, and every motor pushes. MuJoCo takes RK4 at 0.1 ms."""
    yield heading("With no contact", "Mass, relative", "Links at the start, m", "Links when bent, m", "Coordinates over 0.5 s, rad or m")
    for name in ROBOTS:
        with tempfile.TemporaryDirectory() as folder:
            simulation, model, data = both(unhindered(name, Path(folder)), time_step=0.002)
        robot, random = simulation.robot(), numpy.random.default_rng(0)
        model.opt.timestep, model.opt.integrator = 1e-4, mujoco.mjtIntegrator.mjINT_RK4
        mass = abs(simulation.totals().mass / model.body_mass.sum() - 1)
        mujoco.mj_forward(model, data)
        start = abs(robot.read().link_positions[0] - data.xpos[1:]).max()
        data.qpos += random.uniform(-0.4, 0.4, model.nq)
        data.qvel, data.ctrl = random.uniform(-1, 1, model.nv), random.uniform(-5, 5, model.nu) / model.actuator_gear[:, 0]
        mujoco.mj_forward(model, data)
        robot.set_state(data.qpos, data.qvel)
        robot.set_controls(data.ctrl)
        bent, gap, axes = abs(robot.read().link_positions[0] - data.xpos[1:]).max(), 0.0, robot.joint_addresses[:, 0]
        for _ in range(50):
            simulation.step(5)
            mujoco.mj_step(model, data, 100)
            gap = max(gap, abs(robot.read().qpos[0] - data.qpos)[axes].max())
        yield row(f"`{name}`", cell(mass, 1e-3), cell(start, 1e-4), cell(bent, 1e-4), cell(gap, 0.02))


def drops() -> Iterator[str]:
    """The files as they are shipped, after 12 s. A link's gap is from where MuJoCo puts it for the same coordinates."""
    yield heading("Dropped", "Fastest link, m/s", "Widest gap in a joint, m", "Furthest beyond a limit, rad", "Centre of mass, m", "In MuJoCo")
    for name in ROBOTS:
        simulation, model, data = both(MODELS / f"{name}.xml")
        steps = round(12 / model.opt.timestep)
        simulation.step(steps)
        mujoco.mj_step(model, data, steps)
        state, height = simulation.robot().read(), data.subtree_com[1, 2]
        data.qpos = state.qpos[0]
        mujoco.mj_kinematics(model, data)
        limited = model.jnt_limited.astype(bool)
        coordinates, (low, high) = data.qpos[model.jnt_qposadr[limited]], model.jnt_range[limited].T
        beyond = max(0.0, (low - coordinates).max(), (coordinates - high).max())
        speed, gap = (numpy.linalg.norm(vectors[0], axis=1).max() for vectors in (state.link_linear_velocities, state.link_positions - data.xpos[1:]))
        yield row(f"`{name}`", cell(speed, 0.03), cell(gap, 1e-3), cell(beyond, 0.02), f"{state.centres_of_mass[0, 2]:.3f}", f"{height:.3f}")


def grip() -> Iterator[str]:
    """How far the cube slides down the fingers, from the end of the first second on."""
    yield heading("A gripper at defaults", "Slip in Jostle, mm", "In MuJoCo")
    for label, shake in ("Still, for 10 s", 0.0), ("Shaken by ±2 cm at 2 Hz, for 10 s", 0.02):
        simulation, model, data = both(HERE / "gripper.xml")
        robot, depths = simulation.robot(), []
        for tick in range(1101):
            data.ctrl = [shake * math.sin(4 * math.pi * max(tick - 100, 0) / 100), 0.02, 0.02]
            robot.set_controls(data.ctrl)
            simulation.step(5)
            mujoco.mj_step(model, data, 5)
            if tick in (100, 1100):
                depths.append([1e3 * (qpos[0] - qpos[5]) for qpos in (robot.read().qpos[0], data.qpos)])
        ours, theirs = numpy.diff(depths, axis=0)[0]
        yield row(label, cell(abs(ours), 0.1), f"{theirs:.2g}" if theirs < 1e3 else "It falls")


def random_play(envs: Any, steps: int) -> tuple[Any, Any]:
    """Each environment's endings in a thousand actions, and its mean reward."""
    random, space, totals = numpy.random.default_rng(0), envs.action_space, numpy.zeros((2, envs.num_envs))
    envs.reset(seed=0)
    for _ in range(steps):
        _, rewards, terminated, _, _ = envs.step(random.uniform(space.low, space.high).astype(space.dtype))
        totals += 1000 * terminated, rewards
    return totals[0] / steps, totals[1] / steps


def one_action(task: str, ours: Any) -> float:
    """From the states that play has left the worlds in: the median of the worst joint's difference after one more action."""
    theirs, start, ends = gymnasium.make(f"{task}-v5").unwrapped, ours.robot.read(), []
    ours.action_space.seed(0)
    actions = ours.action_space.sample()
    for qpos, qvel, action in zip(start.qpos, start.qvel, actions, strict=True):
        theirs.reset()
        theirs.set_state(qpos, qvel)
        theirs.step(action)
        ends.append(theirs.data.qpos.copy())
    ours.robot.set_controls(actions)
    ours.simulation.step(ours.steps_per_action)
    return float(numpy.median(abs(ours.robot.read().qpos - ends)[:, ours.robot.joint_addresses[:, 0]].max(axis=1)))


def environments() -> Iterator[str]:
    """Under the same random actions: 64 worlds of 200, with the standard error of each mean."""
    yield heading("Random play", "Step, ms", "Endings in 1,000 actions", "Reward for an action", "Error after one action, rad")
    options = {"num_envs": 64, "autoreset_mode": "SameStep"}

    def means(envs: Any) -> list[str]:
        return [f"{values.mean():.3g} ± {values.std() / math.sqrt(len(values)):.1g}" for values in random_play(envs, 200)]

    for task in "Hopper", "HalfCheetah", "Ant", "Humanoid":
        theirs = gymnasium.make_vec(f"{task}-v5", 64, "sync", {"autoreset_mode": "SameStep"})
        yield row(f"{task}, in MuJoCo", f"{1e3 * theirs.envs[0].unwrapped.model.opt.timestep:g}", *means(theirs), "")
        finest = {"steps_per_action": theirs.envs[0].unwrapped.frame_skip, "set": {"settings.substeps": 4, "settings.overlap_limit": 0.05}}
        for label, own in ("by default", {}), ("at the file's step", finest):
            ours = gymnasium.make_vec(f"jostle/{task}-v0", **options, **own)
            yield row(label, f"{1e3 * ours.simulation.settings()['time_step']:.3g}", *means(ours), f"{one_action(task, ours):.2g}")

    theirs = gymnasium.make_vec("Ant-v5", 64, "sync", {"autoreset_mode": "SameStep"})
    for env in theirs.envs:
        env.unwrapped.model.geom_condim[:] = 1
    yield row("Ant with no friction, in MuJoCo", 10, *means(theirs), "")
    yield row("by default", 50, *means(gymnasium.make_vec("jostle/Ant-v0", vary={"friction": (0, 0)}, **options)), "")


def main() -> int:
    parts = {part.__name__: part for part in (free_motion, drops, grip, environments)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts, help="run one part, and leave the page as it is")
    only, lines = parser.parse_args().only, []
    for part in [parts[only]] if only else parts.values():
        for line in part():
            print(line, flush=True)
            lines.append(line)
        lines.append("")
    adapter = jostle.Simulation().summary()["adapter"]
    results = "\n".join([*lines, f"MuJoCo {mujoco.__version__} and Gymnasium {gymnasium.__version__}. Adapter: {adapter}.\n"])
    if not only:
        page = HERE.parent / "docs/validation.md"
        page.write_text(re.sub(r"(?s)(<!-- robots -->\n).*(<!-- end of robots -->)", lambda found: found[1] + results + found[2], page.read_text()))
    return int("out of range" in results)


if __name__ == "__main__":
    sys.exit(main())
