"""Usage: time_nexus.py SCENE.json WARMUP STEPS complete|defaults. Prints Nexus's ms a step, with sleep off.

At its defaults Nexus leaves some contacts of a pile unsolved. `complete` gives it room for all, in its repeatable mode.
"""

import json
import sys
import time
from pathlib import Path

import nexus3d


def main(path: str, warmup: str, steps: str, mode: str) -> None:
    bodies = json.loads(Path(path).read_text())["bodies"]
    device = nexus3d.NexusViewer(32, 32, headless=True)
    device.with_backend("webgpu")
    device.init_backend()
    world, pipeline = nexus3d.NexusState(), nexus3d.NexusPipeline()
    if mode == "complete":
        world.set_rbd_collisions_capacity(10 * len(bodies))
    for body in bodies:
        shapes, kinds = nexus3d.ColliderBuilder, nexus3d.RigidBodyBuilder
        collider = shapes.ball(body["radius"]) if "radius" in body else shapes.cuboid(*body["half_extents"])
        pose = nexus3d.Pose.from_parts(nexus3d.Vec3(*body["position"]), nexus3d.Quat.from_xyzw(*body["rotation"]))
        builder = (kinds.fixed() if body["kind"] == "static" else kinds.dynamic()).pose(pose).can_sleep(False)
        collider = collider.density(1000).friction(0.5).restitution(body.get("restitution", 0))
        world.insert_rigid_body(builder.build(), collider.build(), nexus3d.RbdCoupling.NONE)
    world.set_rbd_timestep(1 / 60, 4)
    world.set_rbd_steps_per_frame(1)
    world.finalize(device)
    world.set_rbd_gravity(device, nexus3d.Vec3(0, -9.81, 0))
    if mode == "complete":
        device.set_deterministic(True)
        world.set_deterministic(device, True)

    def milliseconds_each(count: int) -> float:
        start = time.perf_counter()
        for _ in range(count):
            pipeline.simulate(device, world)
            # Reading back waits for the step, and lets Nexus grow its buffers.
            world.read_body_velocities(device)
        return 1e3 * (time.perf_counter() - start) / count

    milliseconds_each(int(warmup))
    print(milliseconds_each(int(steps)))


main(*sys.argv[1:])
