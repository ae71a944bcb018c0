"""The `rlcard` command, from the binary in the wheel."""

import os
import signal
import subprocess
import sys

from ._engine import binary


def main() -> None:
    command = [binary(), *sys.argv[1:]]
    if sys.platform == "win32":  # there exec does not keep the process, so its exit code would be lost
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execvp(command[0], command)


if __name__ == "__main__":
    main()
