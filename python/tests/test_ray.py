import os
import shutil
import signal
import socket

import jostle
import pytest
import ray
from ray.cluster_utils import Cluster

GRID = {"bodies.balls.friction": [0.1, 0.3, 0.5], "bodies.balls.restitution": [0, 0.5]}


@pytest.fixture(scope="module")
def cluster():
    assert [name for _, name in socket.if_nameindex() if name.startswith(("e", "w"))] == [], "run this under scripts/offline"
    options = {"num_cpus": 1, "num_gpus": 0, "node_ip_address": "127.0.0.1", "object_store_memory": 80 * 2**20}
    nodes = Cluster(initialize_head=True, head_node_args={**options, "include_dashboard": False})
    nodes.add_node(**options)
    ray.init(address=nodes.address, _node_ip_address="127.0.0.1")
    yield nodes
    ray.shutdown()
    nodes.shutdown()


def test_two_nodes_give_the_local_rows_though_a_worker_is_killed(cluster, ramp, tmp_path, untimed):
    driver = os.getpid()

    def measure(run):
        if os.getpid() != driver:
            (tmp_path / f"node {ray.get_runtime_context().get_node_id()}").touch()
            if run.parameters["bodies.balls.friction"] == 0.1 and not (tmp_path / "killed").exists():
                (tmp_path / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
        return {"lowest": run.states.positions[:, 1].min()}

    def take_files_away(done):
        # Other machines would not have them, and the task that is run again must not need them.
        if done:
            shutil.rmtree(ramp.parent, ignore_errors=True)
            (tmp_path / "balls.csv").unlink(missing_ok=True)

    local = jostle.sweep(ramp, GRID, 50, measure=measure)
    spread = {"scheduling_strategy": "SPREAD"}
    remote = jostle.sweep(ramp, GRID, 50, measure=measure, engine="ray", batch_bodies=14, ray_options=spread, progress=take_files_away)
    assert list(map(untimed, remote)) == list(map(untimed, local))
    assert (tmp_path / "killed").exists()
    assert len(list(tmp_path.glob("node *"))) == 2


def test_run_that_always_kills_its_worker_is_a_failed_row(cluster, slide, tmp_path):
    def measure(run):
        return run.parameters["bodies.crate.friction"] or os.kill(os.getpid(), signal.SIGKILL)

    options = {"engine": "ray", "backend": "cpu", "ray_options": {"max_retries": 0}, "folder": tmp_path}
    with pytest.warns(jostle.SimulationWarning, match="1 of 4 runs failed"):
        rows = jostle.sweep(slide, {"bodies.crate.friction": [0, 0.2, 0.3, 0.4]}, 5, measure=measure, **options)
    assert rows[0]["error"].startswith("WorkerCrashedError")
    assert [row["measure"] for row in rows[1:]] == [0.2, 0.3, 0.4]
    assert len(list(tmp_path.glob("*.json"))) == 3


def test_worker_that_lost_its_device_is_replaced(cluster, slide, tmp_path):
    driver = os.getpid()

    def measure(run):
        if os.getpid() != driver and not (tmp_path / "lost").exists():
            (tmp_path / "lost").write_text(str(os.getpid()))
            raise jostle.DeviceLostError("the device was lost")
        return os.getpid()

    [row] = jostle.sweep(slide, {"bodies.crate.friction": [0.1]}, steps=1, measure=measure, backend="cpu", engine="ray")
    assert row["error"] is None and row["measure"] != int((tmp_path / "lost").read_text())
