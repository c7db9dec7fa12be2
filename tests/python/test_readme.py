"""The README's quick start works as it is written."""

import shlex
import unittest
from pathlib import Path

from harness import SondeTest

README = Path(__file__).resolve().parents[2] / "README.md"


class Readme(SondeTest):
    def test_the_quick_start_runs_in_an_empty_folder(self):
        self.folder /= "empty"
        self.folder.mkdir()
        lines = README.read_text(encoding="utf-8").split("\n## ")[0].splitlines()
        for line in lines:
            if line.startswith("build/sonde "):
                self.sonde(*shlex.split(line, comments=True)[1:])
        self.assertTrue((self.folder / "tables/trials.csv").exists())


if __name__ == "__main__":
    unittest.main()
