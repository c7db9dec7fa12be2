"""The generators of benchmark problems."""

import subprocess
import sys
import unittest
from pathlib import Path

from harness import SondeTest

SCRIPT = Path(__file__).parents[2] / "bench" / "families.py"


class Families(SondeTest):
    def generate(self, split, folder):
        command = [sys.executable, "-B", SCRIPT, split, self.folder / folder, "--each=1"]
        return subprocess.check_output(command, text=True).splitlines()

    def data(self, folder):
        return {file.read_text() for file in (self.folder / folder).glob("*.csv")}

    def test_problems_repeat_and_the_splits_share_none(self):
        for split, folder in (("tune", "first"), ("tune", "again"), ("report", "other")):
            self.generate(split, folder)
        self.assertEqual(self.data("first"), self.data("again"))
        self.assertFalse(self.data("first") & self.data("other"))

    def test_every_study_runs(self):
        studies = self.generate("tune", "tune")
        self.assertTrue(studies)
        for study in studies:
            with open(study, "a") as file:
                file.write('[[planner]]\nkind = "greedy"\n')
            self.sonde("run", study, "--trials=1", "--out=r.h5", "--overwrite")
            self.assertEqual(len(self.tables("r.h5")["errors"]["cause"]), 0, study)


if __name__ == "__main__":
    unittest.main()
