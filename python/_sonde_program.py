"""The command `sonde`, as pip installs it. It is outside the package so as to import none of it."""

import os
import signal
import sys
from pathlib import Path


def main() -> None:
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores them, and so would its heir.
        signal.signal(number, signal.SIG_DFL)
    program = str(Path(__file__).with_name("sonde") / "bin" / "sonde")
    os.execv(program, [program, *sys.argv[1:]])
