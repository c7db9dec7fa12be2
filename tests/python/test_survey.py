"""The survey's starter runs, and its routes score as they are simulated."""

import json
import re
import unittest

from harness import SondeTest
from manual import DOCS, save_files


class Survey(SondeTest):
    def setUp(self):
        super().setUp()
        save_files(DOCS / "tutorial.md", self.folder)

    def assert_no_errors(self, results):
        planners = json.loads(self.sonde("summary", results, "--json").stdout)["planners"]
        self.assertEqual({planner["errors"] for planner in planners}, {0})
        return {planner["name"]: planner["score"] for planner in planners}

    def test_a_routes_trials_average_to_its_score(self):
        self.sonde("run", "study.toml", "--trials", 2000)
        played = self.assert_no_errors("study.h5")["route"]
        scored = json.loads(
            self.sonde("score", "study.toml", "--route", "shelf,slope", "--json").stdout
        )
        self.assertEqual(list(scored)[:3], ["objective", "se", "risk"])
        self.assertAlmostEqual(played["mean"], scored["objective"], delta=4 * played["se"])

    def test_the_starter_runs_and_overwrites_nothing(self):
        self.sonde("init", "survey", "new")
        self.sonde("run", "new/study.toml", "--trials", 5)
        self.assertEqual(len(self.assert_no_errors("study.h5")), 5)

        (self.folder / "study.toml").unlink()
        self.assertIn("sites.csv: this file exists", self.sonde("init", "survey", status=2).stderr)
        self.assertFalse((self.folder / "study.toml").exists())

    def test_exported_routes_leave_out_a_start_with_no_position(self):
        line = {"type": "LineString", "coordinates": [[0, 0], [3, 0]]}
        for name, route, wanted in [("two", '["shelf","slope"]', line), ("one", '["shelf"]', None)]:
            settings = ["--set", f"planner.route.route={route}", "--out", f"{name}.h5"]
            self.sonde("run", "study.toml", "--trials", 2, *settings)
            self.sonde("export", f"{name}.h5")
            features = json.loads((self.folder / name / "routes.geojson").read_bytes())["features"]
            drawn = [one["geometry"] for one in features if one["properties"]["planner"] == "route"]
            self.assertEqual(drawn, [wanted] * 2)

    def test_says_what_a_study_lacks(self):
        self.write("ids.csv", ["id", "shelf", "slope", "canyon"])
        scenario = 'scenario = {kind = "survey", sites = "ids.csv", sensor.attribute = "pH 7"}'
        self.write("bare.toml", [scenario])
        advice = self.sonde("run", "bare.toml", status=2).stderr
        as_table, as_process = re.findall(r"(?:^  .*\n)+", advice, re.MULTILINE)

        self.write("bare.toml", [scenario, as_table])
        self.sonde("run", "bare.toml", "--trials", 1)
        timed = ["--set", "query.until=0.1", "--set", "query.minimise=time"]
        self.assertIn("no move takes", self.sonde("run", "bare.toml", *timed, status=2).stderr)

        self.write("bare.toml", [scenario, as_process])
        self.assertIn("needs the sites' positions", self.sonde("run", "bare.toml", status=2).stderr)
        self.sonde("score", "bare.toml", "--route", "slope", "--set", "scenario.sites=sites.csv")


if __name__ == "__main__":
    unittest.main()
