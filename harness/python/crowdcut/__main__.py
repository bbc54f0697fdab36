"""The program, for `python -m crowdcut` and the command that pip installs."""
import os
import signal
import sys

from . import native


def main() -> None:
    for ignored_by_python in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(ignored_by_python, signal.SIG_DFL)
    os.execve(native.PROGRAM, ["crowdcut", *sys.argv[1:]], native.environment())


if __name__ == "__main__":
    main()
