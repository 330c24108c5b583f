"""Opens the film of `usd_has_names_models_and_velocities` with USD's own reader."""

from pathlib import Path

import numpy
from numpy.testing import assert_allclose
from pxr import Usd, UsdGeom, UsdShade

stage = Usd.Stage.Open("my @film.usda")
bodies, scenery = (UsdGeom.PointInstancer(stage.GetPrimAtPath(f"/Jostle/{name}")) for name in ("Bodies", "Scenery"))


def prototypes_of(instancer: UsdGeom.PointInstancer, step: int) -> list[Usd.Prim]:
    paths = instancer.GetPrototypesRel().GetTargets()
    return [stage.GetPrimAtPath(paths[index]) for index in instancer.GetProtoIndicesAttr().Get(step)]


def diffuse_of(prim: Usd.Prim) -> UsdShade.Input:
    material, _ = UsdShade.MaterialBindingAPI(prim).ComputeBoundMaterial()
    surface = material.ComputeSurfaceSource()[0]
    assert surface.GetShaderId() == "UsdPreviewSurface"
    return surface.GetInput("diffuseColor")


crate, large, small, tinted, *rain = prototypes_of(bodies, 3)
assert crate.GetDisplayName() == '1 Kiste "für" \\n\n</Äpfel> @x@ }' and crate.GetName().startswith("_1_Kiste")
assert {drop.GetDisplayName() for drop in rain} == {"rain"}
assert large == small != tinted
assert_allclose(numpy.array(bodies.GetScalesAttr().Get(3))[1:3], [[3] * 3, [1] * 3])

for prototype, colour in (small, [0.5, 1, 0.25]), (tinted, [1, 0.503, 0]):
    (mesh,) = prototype.GetChildren()
    assert list(UsdGeom.Mesh(mesh).GetFaceVertexIndicesAttr().Get()) == [0, 2, 1, 1, 2, 3]
    # The first corner is at the top left.
    assert UsdGeom.Mesh(mesh).GetPointsAttr().Get()[0] == (-1, 1, 0)
    assert UsdGeom.PrimvarsAPI(mesh).GetPrimvar("st").Get()[0] == (0, 1)
    texture = UsdShade.Shader(diffuse_of(mesh).GetConnectedSources()[0][0].source)
    assert Path(texture.GetInput("file").Get().resolvedPath).read_bytes() == Path("texture.png").read_bytes()
    assert_allclose(texture.GetInput("scale").Get(), [*colour, 1], atol=1e-3)
assert len(list(Path().glob("*_textures/*"))) == 1
assert_allclose(diffuse_of(prototypes_of(scenery, 0)[0]).Get(), [0, 0, 0.503], atol=1e-3)

# The crate's centre of mass is at [1.5, 0.5, 0.5]. Its velocities must carry it to where the next step has it.
assert_allclose(bodies.GetVelocitiesAttr().Get(0)[0], [0, 2, 6], atol=1e-4)
assert_allclose(bodies.GetAngularVelocitiesAttr().Get(0)[0], [0, numpy.degrees(2), 0], atol=1e-3)
carried, stepped = (numpy.array(bodies.ComputeInstanceTransformsAtTime(1, base))[0] for base in (0, 1))
assert_allclose(carried, stepped, atol=3e-3)
