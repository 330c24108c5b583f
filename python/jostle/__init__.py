"""3D rigid-body physics on the GPU.

Start with `Simulation`, `sweep`, or `gymnasium.make_vec("jostle/CartPole-v0")`. Units are SI, y is up unless the scene says
z, and quaternions are `[x, y, z, w]`.
"""

from importlib.util import find_spec

from ._adapters import Adapter
from ._character import Character
from ._devices import adapters, prepare
from ._engine import VERSION as __version__
from ._recorder import Recorder
from ._records import (
    ContactForces,
    Contacts,
    Event,
    Hits,
    JointReadings,
    Properties,
    States,
    Totals,
    WallMap,
)
from ._robot import Robot
from ._robot_state import RobotState
from ._simulation import Checkpoint, Simulation
from ._source import built_in_scenes
from ._sweep import FinishedRun, sweep
from .errors import (
    AdapterError,
    AdapterWarning,
    DeviceLostError,
    SceneError,
    SimulationWarning,
    UnknownIdError,
)

__all__ = [
    "Adapter",
    "AdapterError",
    "AdapterWarning",
    "Character",
    "Checkpoint",
    "ContactForces",
    "Contacts",
    "DeviceLostError",
    "Event",
    "FinishedRun",
    "Hits",
    "JointReadings",
    "Properties",
    "Recorder",
    "Robot",
    "RobotState",
    "SceneError",
    "Simulation",
    "SimulationWarning",
    "States",
    "Totals",
    "UnknownIdError",
    "WallMap",
    "__version__",
    "adapters",
    "built_in_scenes",
    "prepare",
    "sweep",
]

if find_spec("gymnasium"):
    # It registers the environments.
    from . import envs as envs
