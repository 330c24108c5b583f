"""Opens out.npz, out.pvd, out.vtu and out.usda with their real readers, and holds them against out.csv."""

import json
import xml.etree.ElementTree as tree
from pathlib import Path

import meshio
import numpy
from numpy.testing import assert_allclose, assert_array_equal
from pxr import Usd, UsdGeom
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkFiltersGeometry import vtkGeometryFilter
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

table = numpy.loadtxt("out.csv", delimiter=",", skiprows=1)
steps = numpy.unique(table[:, 0])
frames = [table[table[:, 0] == step] for step in steps]
assert len({len(frame) for frame in frames}) > 1, "bodies should come and go"
assert "0.02 s" in json.loads(Path("out.csv-metadata.json").read_text())["dc:description"]

archive = numpy.load("out.npz")
assert archive["time_step"] == 0.02 and "y is up" in str(archive["conventions"])
assert_array_equal(archive["step"], steps)
assert_array_equal(numpy.diff(archive["frame_start"]), [len(frame) for frame in frames])
for name, columns in {"body": 2, "position": slice(3, 6), "rotation": slice(6, 10), "linear_velocity": slice(10, 13),
                      "angular_velocity": slice(13, 16), "radius": 16, "half_extents": slice(17, 20), "shape": 21}.items():
    assert_array_equal(archive[name], table[:, columns].astype(archive[name].dtype))


def grid(path):
    reader = vtkXMLUnstructuredGridReader()
    reader.SetFileName(path)
    reader.Update()
    assert reader.GetErrorCode() == 0
    return reader.GetOutput()


series = tree.parse("out.pvd").findall(".//DataSet")
assert len(series) == 2 * len(frames)
for frame, bodies, scenery in zip(frames, series[::2], series[1::2]):
    found = grid(bodies.get("file"))
    assert float(bodies.get("timestep")) == frame[0, 1] and found.GetNumberOfCells() == len(frame)
    assert_array_equal(vtk_to_numpy(found.GetPoints().GetData()), frame[:, 3:6])
    assert_allclose(vtk_to_numpy(found.GetPointData().GetArray("rotation_wxyz")), frame[:, [9, 6, 7, 8]], rtol=1e-6)
    assert_allclose(vtk_to_numpy(found.GetPointData().GetArray("linear_velocity")), frame[:, 10:13], rtol=1e-6)
    assert found.GetFieldData().GetArray("time_step").GetValue(0) == 0.02
    assert "y is up" in vtk_to_numpy(found.GetFieldData().GetArray("conventions")).tobytes().decode()
    assert_allclose(grid(scenery.get("file")).GetBounds(), [-6, 6, 1.9, 2.1, -1.5, 1.5], rtol=1e-6)
assert grid("out.vtu").GetNumberOfPoints() == len(frames[-1])

# Grids of every size from none up, as meshio sees them.
paths = sorted(Path().glob("**/*.vtu"))
assert len(paths) > 60
for path in paths:
    expected, mesh = grid(str(path)), meshio.read(path)
    assert len(mesh.points) == expected.GetNumberOfPoints() and b"y is up" in mesh.field_data["conventions"].tobytes()
    for name, values in mesh.point_data.items():
        assert_array_equal(values.ravel(), vtk_to_numpy(expected.GetPointData().GetArray(name)).ravel())
    surface = vtkGeometryFilter()
    surface.SetInputData(expected)
    surface.Update()
    assert surface.GetOutput().GetNumberOfPoints() <= len(mesh.points)
assert_array_equal(meshio.read("out.vtu").points, frames[-1][:, 3:6])

stage = Usd.Stage.Open("out.usda")
assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage), stage.GetTimeCodesPerSecond()) == ("Y", 1, 50)
instancer = UsdGeom.PointInstancer(stage.GetPrimAtPath("/Jostle/Bodies"))
assert all(stage.GetPrimAtPath(path) for path in instancer.GetPrototypesRel().GetTargets())
for step, frame in zip(steps, frames):
    assert_array_equal(instancer.GetIdsAttr().Get(step), frame[:, 2])
    assert [operation.GetOpName() for operation in instancer.GetOrderedXformOps()] == ["xformOp:translate"]
    matrices = numpy.array(instancer.ComputeInstanceTransformsAtTime(step, step)) @ numpy.array(instancer.GetLocalTransformation(step))
    assert_allclose(matrices[:, 3, :3], frame[:, 3:6], atol=1e-5)
    assert_allclose(instancer.GetVelocitiesAttr().Get(step), frame[:, 10:13], atol=1e-5)
    x, y, z, w = frame[:, 6:10].T
    along_x = numpy.column_stack([1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)])
    assert_allclose(matrices[:, 0, :3], along_x * frame[:, [17]], atol=1e-3)
