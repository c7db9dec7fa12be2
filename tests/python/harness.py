"""Runs the built program in a fresh folder that holds a small study."""

import itertools
import os
import signal
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

import h5py
import numpy as np

PROGRAM = os.environ["SONDE_PROGRAM"]
TABLES = ("trials", "moves", "readings", "replays", "errors")

PLACES = {"Ærø": (0, 0), "=b": (3, 4), "-3": (-3, 4.5), "d": (0, 9)}
STUDY = """
trials = 60
seed = 4

[scenario]
kind = "fire-roads"
nodes = "nodes.csv"
roads = "roads.csv"
start = "Ærø"
exits = ["d"]

[model]
kind = "table"
worlds = "worlds.csv"

[query]
of = 'escape_confirmed("Ærø")'

[[planner]]
kind = "random"

[[planner]]
kind = "random"
name = "=1+1"

[sweep]
"scenario.moves" = [2, 5]
"""
MISSIONS_PER_TRIAL = 4


def interrupt_soon(test):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    test.addCleanup(signal.signal, signal.SIGINT, earlier)
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    test.addCleanup(timer.cancel)
    timer.start()


class SondeTest(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("study.toml", [STUDY])
        self.write("nodes.csv", ["id,x,y", *(f"{id},{x},{y}" for id, (x, y) in PLACES.items())])
        self.write("roads.csv", ["id,from,to", "p,Ærø,=b", "q,Ærø,-3", "r,=b,d", "s,-3,d"])
        self.write("worlds.csv", ["p,q,r,s", *map(",".join, itertools.product("01", repeat=4))])

    def write(self, name, lines):
        (self.folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")

    def sonde(self, *words, status=0, **options):
        run = subprocess.run(
            [PROGRAM, *map(str, words)],
            cwd=self.folder,
            capture_output=True,
            encoding="utf-8",
            **options,
        )
        self.assertEqual(run.returncode, status, run.stderr)
        return run

    def tables(self, name="study.h5"):
        with h5py.File(self.folder / name) as file:
            return {table: {key: data[:] for key, data in file[table].items()} for table in TABLES}

    def assert_same_results(self, first, second):
        theirs = self.tables(second)
        for table, columns in self.tables(first).items():
            for column, values in columns.items():
                if not column.startswith(("cpu", "wall")):
                    np.testing.assert_array_equal(values, theirs[table][column], column)
