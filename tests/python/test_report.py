"""The report works offline in a browser."""

import unittest

from browser import BrowserTest


class Report(BrowserTest):
    def test_it_opens(self):
        self.sonde("run", "study.toml")
        self.sonde("report", "study.h5")
        self.open("study.html")
        self.assertEqual(self.texts("h1"), ["study"])


if __name__ == "__main__":
    unittest.main()
