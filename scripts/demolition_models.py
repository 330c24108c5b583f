"""Makes the tutorial's models and its height map in Blender: `blender --background --python scripts/demolition_models.py`."""

import math
from pathlib import Path
from typing import Any

import bpy
import numpy

FOLDER = Path(__file__).resolve().parent.parent / "scenes" / "demolition"


def picture(name: str, colours: Any) -> Any:
    """From rows of RGB, the lowest first."""
    image = bpy.data.images.new(name, colours.shape[1], colours.shape[0])
    image.pixels = numpy.dstack([colours, numpy.ones(colours.shape[:2])]).ravel()
    return image


def export(name: str, colours: Any) -> None:
    """Gives all objects one textured material, writes them, and takes them away."""
    material = bpy.data.materials.new(name)
    texture = material.node_tree.nodes.new("ShaderNodeTexImage")
    texture.image = picture(name, colours)
    material.node_tree.links.new(texture.outputs["Color"], material.node_tree.nodes["Principled BSDF"].inputs["Base Color"])
    for item in bpy.data.objects:
        item.data.materials.clear()
        item.data.materials.append(material)
    bpy.ops.export_scene.gltf(filepath=str(FOLDER / f"{name}.glb"))
    for item in list(bpy.data.objects):
        bpy.data.objects.remove(item)


def carve(whole: Any) -> None:
    """Cuts the active object out of another."""
    tool = bpy.context.object
    modifier = whole.modifiers.new("cut", "BOOLEAN")
    modifier.object = tool
    bpy.context.view_layer.objects.active = whole
    bpy.ops.object.modifier_apply(modifier=modifier.name)
    bpy.data.objects.remove(tool)


def mug() -> None:
    """Its handle is a shell of its own, which overlaps the beaker."""
    bpy.ops.mesh.primitive_cylinder_add(vertices=20, radius=0.4, depth=0.8)
    beaker = bpy.context.object
    bpy.ops.mesh.primitive_cylinder_add(vertices=20, radius=0.31, depth=0.8, location=(0, 0, 0.1))
    carve(beaker)
    bpy.ops.mesh.primitive_torus_add(
        major_segments=14, minor_segments=6, major_radius=0.17, minor_radius=0.055, location=(0.53, 0, 0), rotation=(math.pi / 2, 0, 0)
    )
    for item in bpy.data.objects:
        item.select_set(True)
    bpy.ops.object.shade_smooth_by_angle()
    stripes = (numpy.arange(64) // 8 % 2 == 0)[:, None, None]
    export("mug", numpy.where(stripes, [0.1, 0.35, 0.75], [0.95, 0.95, 0.9]) * numpy.ones((64, 8, 3)))


def tower() -> None:
    bpy.ops.mesh.primitive_cube_add(size=1, location=(0, 0, 4), scale=(4, 4, 8))
    walls = bpy.context.object
    hollows = [((0, 0, 4.5), (3.1, 3.1, 9)), ((0, 0, 5.6), (5, 1.1, 1.5)), ((0, 0, 5.6), (1.1, 5, 1.5)), ((0, -2, 1), (1.2, 2, 2.4))]
    for location, scale in hollows:
        bpy.ops.mesh.primitive_cube_add(size=1, location=location, scale=scale)
        carve(walls)
    bpy.ops.object.mode_set(mode="EDIT")
    bpy.ops.mesh.select_all(action="SELECT")
    bpy.ops.uv.cube_project(cube_size=1.6)
    bpy.ops.object.mode_set(mode="OBJECT")
    rows, columns = numpy.mgrid[:64, :64]
    is_mortar = (rows % 16 < 2) | ((columns + 16 * (rows // 16)) % 32 < 2)
    export("tower", numpy.where(is_mortar[..., None], [0.85, 0.82, 0.76], [0.72, 0.3, 0.2]))


def hills() -> None:
    """A level floor, with hills around it."""
    y, x = numpy.mgrid[-1:1:129j, -1:1:129j]
    rise = numpy.clip(numpy.hypot(x, y) - 0.2, 0, 0.8) / 0.8
    heights = rise**2 * (3 - 2 * rise) * (0.75 + 0.25 * numpy.sin(7 * x + 1) * numpy.cos(6 * y))
    image = picture("hills", numpy.dstack([heights] * 3))
    image.filepath_raw = str(FOLDER / "hills.png")
    image.save()


if __name__ == "__main__":
    bpy.ops.wm.read_factory_settings(use_empty=True)
    mug()
    tower()
    hills()
