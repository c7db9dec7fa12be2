"""What the tests of shards and of ranks share."""

import os
import re
import subprocess
from pathlib import Path

import h5py
import numpy as np
from harness import PROGRAM, STUDY, SondeTest

PAGE = Path(__file__).parents[2] / "docs" / "clusters.md"


class ClusterTest(SondeTest):
    def ask_for_text_and_regret(self):
        """Fills the columns that the usual study leaves empty, or numeric."""
        query = 'of = \'best_road_to_clear("Ærø")\'\nobjective = "probability"'
        study = re.sub("(?m)^of = .*", query, STUDY)
        self.write("study.toml", [study.replace('"random"', '"exact"', 1)])

    def contents(self, name):
        """Every dataset and attribute of a file, but for times and references."""
        found = {}

        def add(path, item):
            for key, value in item.attrs.items():
                if key not in ("DIMENSION_LIST", "REFERENCE_LIST"):
                    found[f"{path}@{key}"] = value
            if isinstance(item, h5py.Dataset):
                found[f"{path} type"] = str(item.dtype)
                found[path] = len(item) if path.endswith("cpu_seconds") else item[:]

        with h5py.File(self.folder / name) as file:
            add("", file)
            file.visititems(add)
        return found

    def assert_identical(self, first, second):
        ours, theirs = self.contents(first), self.contents(second)
        self.assertEqual(list(ours), list(theirs))
        for key, value in ours.items():
            np.testing.assert_array_equal(value, theirs[key], key)

    def run_script(self, name, **variables):
        """Runs a script of the manual, with this folder and Sonde's on the PATH."""
        script = re.search(rf"```sh\n(#!/bin/sh\n# {name}\n.*?)```", PAGE.read_text(), re.S)[1]
        path = f"{self.folder}:{Path(PROGRAM).parent}:{os.environ['PATH']}"
        environment = os.environ | variables | {"PATH": path}
        run = subprocess.run(
            ["sh", "-ec", script], cwd=self.folder, env=environment, capture_output=True, text=True
        )
        self.assertEqual(run.returncode, 0, run.stderr)
