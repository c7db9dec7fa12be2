"""What is quick to check of the packages. scripts/check-packages builds and installs them."""

import re
import subprocess
import sys
import unittest
from pathlib import Path

from harness import SondeTest

SOURCE = Path(__file__).resolve().parents[2]


def squeezed(text):
    return "".join(text.split())


class Packaging(SondeTest):
    def test_the_manual_page_says_all_that_the_help_does(self):
        shown = subprocess.run(
            ["groff", "-man", "-ww", "-Tutf8", "-P-cbou"],
            input=self.sonde("--manual").stdout,
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
        self.assertEqual(shown.stderr, "")
        commands = re.findall(r"^  (\w+) ", self.sonde("--help").stdout, re.M)
        self.assertIn("run", commands)
        for command in commands:
            usage, purpose, options = self.sonde(command, "--help").stdout.split("\n\n")
            section = usage.removeprefix("Usage:").removesuffix("[OPTIONS]") + purpose
            for flag in re.split(r"\n  (?=-)", options)[1:-1]:  # The last is --help.
                section += flag + "."
            self.assertIn(squeezed(section), squeezed(shown.stdout))

    def test_no_library_is_loaded_from_the_current_folder(self):
        self.write("libstdc++.so.6", ["It came with someone's study."])
        self.sonde("--version")

    def test_the_program_has_the_version_that_setup_py_finds(self):
        asked = subprocess.run(
            [sys.executable, "-B", "setup.py", "--version"],
            cwd=SOURCE,
            capture_output=True,
            encoding="utf-8",
            check=True,
        )
        self.assertEqual(self.sonde("--version").stdout, f"sonde {asked.stdout}")


if __name__ == "__main__":
    unittest.main()
