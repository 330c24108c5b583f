"""Models, fields and fracture."""

from pathlib import Path

import jostle
import numpy
import pytest

MUG = Path(__file__).parents[2] / "scenes" / "demolition" / "mug.glb"


@pytest.fixture
def simulation():
    return jostle.Simulation({"bodies": [{"kind": "static", "shape": "plane"}]})


def test_water_rises_in_play_and_a_blast_goes_off(simulation):
    ball = simulation.add_bodies(shape="sphere", radius=0.3, density=500, position=(0, 0.3, 0), linear_damping=4)
    simulation.step(45)
    simulation.set_fields([{"type": "water", "level": 1}])
    simulation.step(240)
    assert simulation.positions(ball)[0, 1] == pytest.approx(1, abs=0.005)
    simulation.add_field(type="blast", position=(-1, 1, 0), radius=2, impulse=400)
    simulation.step()
    assert simulation.linear_velocities(ball)[0, 0] == pytest.approx(1, abs=0.1)
    with pytest.raises(jostle.SceneError, match="level"):
        simulation.add_field(type="water")


def test_shape_and_size_change_in_play(simulation):
    ids = simulation.add_bodies(shape="sphere", radius=0.5, position=[(0, 1, 0), (3, 1, 0), (6, 1, 0)], colour="#102030")
    simulation.set_shape(ids[0], {"shape": "mesh", "file": MUG})
    simulation.scale_bodies(ids[:2], [2, 0.5])
    simulation.modify_bodies(ids[2], radius=0.1, colour="#ffffff")
    hits = simulation.cast_rays([(0, 5, 0), (3, 5, 0), (6, 5, 0)], (0, -1, 0))
    assert hits.distances == pytest.approx([4.6, 3.75, 3.9], abs=0.03)
    assert hits.parts[0] >= 0 and list(hits.parts[1:]) == [-1, -1]
    spike = {"shape": "hull", "points": [(0, -1, 0), (1, 0, 0), (0, 0, 1), (-1, 0, -1)]}
    assert simulation.cast_shapes(spike, (20, 3, 0), (0, -1, 0)).distances == pytest.approx([2], abs=0.001)


def test_shards_fall_as_one_onto_terrain(simulation, tmp_path):
    numpy.save(tmp_path / "ground.npy", numpy.ones((5, 4)))
    simulation.add_bodies(shape="heightfield", file=tmp_path / "ground.npy", size=(8, 2, 8))
    shards = simulation.add_bodies(shape="box", half_extents=(0.5,) * 3, position=(0, 2.6, 0), fracture={"pieces": 12, "strength": 1e8})
    start = simulation.positions(shards)
    simulation.step(40)
    assert len(shards) == 12 and simulation.positions(shards) - start == pytest.approx(numpy.tile((0, -0.1, 0), (12, 1)), abs=0.005)


def test_fill_keeps_above_terrain(tmp_path):
    numpy.save(tmp_path / "slope.npy", numpy.array([[0.0, 1.0], [0.0, 1.0]]))
    ground = {"shape": "heightfield", "file": tmp_path / "slope.npy", "size": (8, 4, 8)}
    balls = {"shape": "sphere", "radius": 0.25, "position": (0, 2, 0), "fill": {"half_extents": (3, 3, 3), "count": 100}}
    x, y, _ = jostle.Simulation({"bodies": [ground, balls]}, backend="cpu").positions()[-100:].T
    assert (y > 2 + x / 2).all()


def test_terrain_that_is_given_in_play_lies_level(tmp_path):
    numpy.save(tmp_path / "flat.npy", numpy.ones((3, 3)))
    slab = {"shape": "box", "half_extents": (4, 4, 0.1)}
    simulation = jostle.Simulation({"settings": {"up": "z"}, "bodies": [{**slab, "kind": "static", "name": "ground"}]}, backend="cpu")
    for shape, height in [({"shape": "heightfield", "file": tmp_path / "flat.npy", "size": (8, 1, 8)}, 1), (slab, 0.1)]:
        simulation.set_shape(simulation.named("ground"), shape)
        assert simulation.cast_rays((1, 2, 5), (0, 0, -1)).distances == pytest.approx([5 - height], abs=1e-4)
