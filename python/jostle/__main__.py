"""The `jostle` command."""

import signal
import sys

from . import _engine
from ._devices import configure_mesa


def main() -> None:
    """Runs the program with this process's arguments, and exits."""
    # The program answers Ctrl-C by itself.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    configure_mesa()
    sys.exit(_engine.main(["jostle", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
