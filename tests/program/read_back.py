"""Opens out.npz, out.pvd, out.vtu and out.usda with their real readers, and holds them against out.csv."""

import json
import xml.etree.ElementTree as tree

import numpy
from numpy.testing import assert_allclose, assert_array_equal
from pxr import Usd, UsdGeom
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkIOXML import vtkXMLUnstructuredGridReader

table = numpy.loadtxt("out.csv", delimiter=",", skiprows=1)
steps = numpy.unique(table[:, 0])
frames = [table[table[:, 0] == step] for step in steps]
assert len({len(frame) for frame in frames}) > 1, "bodies should come and go"
assert "0.02 s" in json.load(open("out.csv-metadata.json"))["dc:description"]

archive = numpy.load("out.npz")
assert archive["time_step"] == 0.02 and "y is up" in str(archive["conventions"])
assert_array_equal(archive["step"], steps)
assert_array_equal(numpy.diff(archive["frame_start"]), [len(frame) for frame in frames])
for name, columns in {"body": 2, "position": slice(3, 6), "rotation": slice(6, 10), "linear_velocity": slice(10, 13),
                      "angular_velocity": slice(13, 16), "radius": 16, "half_extents": slice(17, 20)}.items():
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
    assert "y is up" in found.GetFieldData().GetAbstractArray("conventions").GetValue(0)
    assert_allclose(grid(scenery.get("file")).GetBounds(), [-6, 6, 1.9, 2.1, -1.5, 1.5], rtol=1e-6)
assert grid("out.vtu").GetNumberOfPoints() == len(frames[-1])

stage = Usd.Stage.Open("out.usda")
assert (UsdGeom.GetStageUpAxis(stage), UsdGeom.GetStageMetersPerUnit(stage), stage.GetTimeCodesPerSecond()) == ("Y", 1, 50)
instancer = UsdGeom.PointInstancer(stage.GetPrimAtPath("/Jostle/Bodies"))
assert all(stage.GetPrimAtPath(path) for path in instancer.GetPrototypesRel().GetTargets())
for step, frame in zip(steps, frames):
    assert_array_equal(instancer.GetIdsAttr().Get(step), frame[:, 2])
    matrices = numpy.array(instancer.ComputeInstanceTransformsAtTime(step, step))
    assert_allclose(matrices[:, 3, :3], frame[:, 3:6], atol=1e-5)
    x, y, z, w = frame[:, 6:10].T
    along_x = numpy.column_stack([1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)])
    assert_allclose(matrices[:, 0, :3], along_x * frame[:, [17]], atol=1e-3)
