"""The `crownhead` command, which `python -m crownhead` runs too."""

import signal
import sys

from . import _native


def main() -> int:
    # Python's own handler would wait for the command to return. An ignored signal stays ignored.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.run_command([sys.executable, "-m", "crownhead"], ["crownhead", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
