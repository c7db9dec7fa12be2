"""Verdicts on a risk bound, twins and `sonde calibrate`, against closed forms and SciPy."""

import json
import math
import unittest

from browser import BrowserTest
from scipy import stats

# A line of sites, each with ore, so that going further earns more and risks more.
LINE = """
trials = 2000
model = {kind = "table", worlds = "worlds.csv"}
query = {of = "sum(ore where visited)"}
planner = {kind = "greedy"}
[scenario]
kind = "survey"
sites = "sites.csv"
links = "links.csv"
start = "s0"
moves = 4
sensor = [{attribute = "ore"}]
"""

# After `middle`, the vehicle goes up to nothing, or down, which fails one time in ten. The basic
# rule goes down in 40% of worlds, for 2.52 at a risk of 0.04. Going down in 80% earns 3.28 at 0.08.
FORK = """
model = {kind = "table", worlds = "worlds.csv"}
query = {of = "sum(ore where visited)"}
planner = {kind = "exact"}
risk = {bound = "0.03 * reward", rule = "basic"}
[scenario]
kind = "survey"
sites = "sites.csv"
links = "links.csv"
start = "ship"
moves = 2
sensor = [{attribute = "ore"}]
"""


class Validation(BrowserTest):
    def line(self, risks):
        self.write("study.toml", [LINE])
        self.write("sites.csv", ["id,x,y", *(f"s{i},{i},{i % 2}" for i in range(5))])
        self.write(
            "links.csv", ["from,to,risk", *(f"s{i},s{i + 1},{r}" for i, r in enumerate(risks))]
        )
        self.write("worlds.csv", ["s0,s1,s2,s3,s4", "0,2,2,2,2", "0,1,1,1,3"])
        return 1 - math.prod(1 - risk for risk in risks)

    def fork(self):
        self.write("study.toml", [FORK])
        self.write("sites.csv", ["id,x,y", "middle,1,0", "up,2,1", "down,2,-1"])
        self.write("links.csv", ["from,to,risk", "ship,middle,0", "middle,up,0", "middle,down,0.1"])
        worlds = ["9,0,0,0", "14,1,0,1", "4,1,0,6", "4,3,0,1", "14,3,0,3"]
        self.write("worlds.csv", ["weight,middle,up,down", *worlds])

    def run_study(self, *changes, out="study.h5", more=()):
        words = [word for change in changes for word in ("--set", change)]
        self.sonde("run", "study.toml", "--out", out, *words, *more)
        return json.loads(self.sonde("summary", out, "--json").stdout)

    def calibrate(self, *words):
        return json.loads(self.sonde("calibrate", "study.toml", "--json", *words).stdout)

    def test_the_interval_is_scipys_and_the_allowed_rate_follows_the_reward(self):
        self.fork()
        planner = self.run_study("trials=3000")["planners"][0]
        risk = planner["risk"]
        failures = int((self.tables()["trials"]["ending"] == b"failure").sum())
        exact = stats.binomtest(failures, 3000).proportion_ci(method="exact")
        self.assertEqual((risk["failures"], risk["verdict"]), (failures, "holds"))
        self.assertAlmostEqual(risk["lower"], exact.low, places=9)
        self.assertAlmostEqual(risk["upper"], exact.high, places=9)
        self.assertAlmostEqual(risk["allowed"], 0.03 * planner["score"]["mean"], places=6)
        self.assertAlmostEqual(risk["charged"], 0.04, delta=4 * 0.05 / math.sqrt(3000))
        self.assertIn("no other loss", risk["statement"])

    def test_too_much_relaxation_is_a_violation_on_the_page_and_its_maps(self):
        self.line([0.1] * 4)
        summary = self.run_study("risk.bound=0.1", "risk.relax=10", "trials=200", "replays=20")
        self.assertEqual(summary["planners"][0]["risk"]["verdict"], "violated")
        self.sonde("report", "study.h5")
        self.open("study.html")
        self.assertRegex(self.texts(".lead")[0], "^The risk bound is violated")
        self.assertIn("allowed", self.texts("figure[data-name=risk] text"))
        self.assertIn("vehicle lost on this leg", self.texts("figure[data-name=visits] text"))

        self.sonde("export", "study.h5", "--out", "tables")
        routes = json.loads((self.folder / "tables/routes.geojson").read_text())["features"]
        lost = [route for route in routes if route["properties"]["failed_step"]]
        self.assertEqual(len(lost), summary["planners"][0]["risk"]["failures"])
        for route in lost:
            legs = len(route["geometry"]["coordinates"]) - 1
            self.assertEqual(route["properties"]["failed_step"], legs)

    def test_under_until_a_lost_vehicle_is_a_miss(self):
        self.line([0.2] * 4)
        self.run_study("query.until=2", "risk.bound=1", "risk.relax=10", "trials=200")
        trials = self.tables()["trials"]
        lost = trials["ending"] == b"failure"
        self.assertTrue(lost.any())
        self.assertTrue((trials["cost"][lost] > 4).all())

    def test_twins_agree_with_counting_and_with_the_closed_form(self):
        rate = self.line([0.02, 0, 0.05, 0.01])
        risk = self.run_study("risk.bound=0.5", "rare_events=true")["planners"][0]["risk"]
        self.assertAlmostEqual(risk["twins"]["mean"], rate, delta=4 * risk["twins"]["se"])
        self.assertAlmostEqual(risk["rate"], rate, delta=4 * math.sqrt(rate / 2000))

    def test_twins_decide_what_counting_cannot_and_change_nothing_else(self):
        rate = self.line([1e-5, 6e-5, 0, 3e-5])
        plain = self.run_study("risk.bound=2e-4", out="plain.h5")["planners"][0]["risk"]
        self.assertEqual(plain["verdict"], "undecided")
        self.assertGreater(plain["trials_needed"], 18000)

        risk = self.run_study("risk.bound=2e-4", "rare_events=true")["planners"][0]["risk"]
        self.assertEqual((risk["verdict"], risk["twins"]["used"]), ("holds", True))
        self.assertLess(risk["twins"]["se"], 0.1 * rate)
        self.assertAlmostEqual(risk["twins"]["mean"], rate, delta=4 * risk["twins"]["se"])
        for column in ("score", "ending", "risk"):
            ours, theirs = (self.tables(n)["trials"][column] for n in ("study.h5", "plain.h5"))
            self.assertEqual(list(ours), list(theirs))

    def test_twins_repeat_under_threads_and_resuming(self):
        self.line([0.01] * 4)
        changes = ("risk.bound=0.1", "rare_events=true")
        self.run_study(*changes, more=("--trials", 200, "--threads", 1))
        self.run_study(*changes, out="parts.h5", more=("--trials", 70, "--threads", 3))
        self.run_study(*changes, out="parts.h5", more=("--trials", 200, "--resume"))
        self.assert_same_results("study.h5", "parts.h5")

    def test_calibrate_certifies_the_better_policy_on_a_fresh_seed(self):
        self.fork()
        before = {file: file.read_bytes() for file in self.folder.iterdir()}
        found = self.calibrate()
        self.assertEqual({file: file.read_bytes() for file in self.folder.iterdir()}, before)
        self.assertEqual((found["outcome"], found["confidence"]), ("certified", 0.99))
        self.assertNotIn(found["search_seed"], [attempt["seed"] for attempt in found["attempts"]])
        self.assertIn("this study only", found["conclusion"])
        change = found["planners"][0]
        self.assertAlmostEqual(change["gain"]["mean"], 3.28 - 2.52, delta=4 * change["gain"]["se"])
        self.assertLessEqual(change["after"]["upper"], change["after"]["allowed_lower"])

        score = self.run_study("risk." + found["line"], "trials=2000")["planners"][0]["score"]
        self.assertAlmostEqual(score["mean"], 3.28, delta=4 * score["se"])

    def test_fresh_trials_catch_a_search_that_went_too_far(self):
        self.fork()  # Going down in 80% of worlds would use 102% of this bound.
        words = ("--set", 'risk.bound="0.024 * reward"', "--search-trials", 100, "--threads", 1)
        failed = 0
        for seed in range(0, 120, 4):
            found = self.calibrate(*words, "--seed", seed)
            seeds = [seed, *(attempt["seed"] for attempt in found["attempts"])]
            self.assertEqual(len(seeds), len(set(seeds)))
            failed += sum(not attempt["passed"] for attempt in found["attempts"])
            self.assertLess(found["planners"][0].get("after", {"merit": 0})["merit"], 3)
        self.assertGreater(failed, 0)

    def test_calibrate_stops_short_of_room_that_leads_a_planner_astray(self):
        # In a fifth of the worlds, twice the bound opens a way worth 8 where the safe one is worth
        # 4. Four times opens one that looks better still, and ends with 4.
        self.write("study.toml", [FORK])
        ways = {"safe": 0, "good": 0.03, "trap": 0.07}
        sites = ["middle", *(way + end for way in ways for end in ("", "2"))]
        self.write("sites.csv", ["id,x,y", *(f"{id},{x},0" for x, id in enumerate(sites))])
        links = [f"middle,{way},{risk}\n{way},{way}2,0" for way, risk in ways.items()]
        self.write("links.csv", ["from,to,risk", "ship,middle,0", *links])
        worlds = ["4,0,1,2,0,0,0,0", "1,1,1,2,2,5,3,0"]
        self.write("worlds.csv", [",".join(["weight", *sites]), *worlds])
        changes = ["planner={kind='greedy'}", "risk={bound=0.02}", "scenario.moves=3"]
        found = self.calibrate(*(f"--set={change}" for change in changes))
        self.assertEqual((found["outcome"], found["relax"]), ("certified", 2))
        gain = found["planners"][0]["gain"]
        self.assertAlmostEqual(gain["mean"], (1 + 0.97 * 7 - 4) / 5, delta=4 * gain["se"])

    def test_calibrate_says_when_there_is_nothing_to_gain(self):
        self.fork()
        for bound, outcome in ((0.5, "not-limiting"), (0.01, "no-gain")):
            found = self.calibrate("--set", f"risk.bound={bound}", "--search-trials", 1000)
            self.assertEqual((found["outcome"], found["line"]), (outcome, None))
        self.line([0.01] * 4)
        self.assertIn("[risk]", self.sonde("calibrate", "study.toml", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
