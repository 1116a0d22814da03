"""The `hwgate` command: it becomes the program that came with the package."""

import os
import signal
import sys

from hwgate._program import OWN_PROGRAM, environment


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execve(OWN_PROGRAM, ["hwgate", *sys.argv[1:]], environment())
    except OSError as error:
        print(f"hwgate: cannot run {OWN_PROGRAM}: {error.strerror}", file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()
