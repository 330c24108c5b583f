"""Jostle's own exceptions and warning. A bad value is a plain `ValueError`, and a wrong type a `TypeError`."""


class SceneError(ValueError):
    """A scene, or keys of one, could not be read. The message has the file, the line and the key where they are known."""


class UnknownIdError(LookupError):
    """An id names a body or a joint that was removed or never existed, or nothing has the name."""


class AdapterError(RuntimeError):
    """There is no GPU adapter, or none that fits the choice."""


class SimulationWarning(UserWarning):
    """Something that does not stop a run, but may make it other than what was meant."""


class DeviceLostError(RuntimeError):
    """The driver has given up the device, and its simulations are gone. A new simulation opens it again."""


class AdapterWarning(RuntimeWarning):
    """No GPU was found, and a software driver on the CPU stands in for one."""
