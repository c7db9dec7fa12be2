"""Scores that are kept up as a route grows equal those that are worked out afresh."""

import json
import unittest

import numpy as np
from harness import SondeTest

RING = """
trials = 2
planner = {kind = "random"}
[scenario]
kind = "survey"
sites = "sites.csv"
links = "links.csv"
start = "0"
moves = 40
sensor = [{attribute = "ore"}]
[model]
kind = "acygp"
attribute = [{name = "ore", type = "normal", mean = 1, sd = 1, length = 2}]
[query]
of = "3 + sum(max(ore, 0.5) where visited)"
"""
SITES = 12


class RunningScores(SondeTest):
    def ring(self, risk):
        self.write("study.toml", [RING])
        self.write("sites.csv", ["id,x,y", *(f"{at},{at % 4},{at // 4}" for at in range(SITES))])
        links = (f"{at},{(at + by) % SITES},{risk}" for at in range(SITES) for by in (1, 5))
        self.write("links.csv", ["from,to,risk", *links])

    def test_a_sum_of_exact_readings_counts_each_site_once(self):
        self.ring(0)
        self.sonde("run", "study.toml")
        tables = self.tables()
        readings, moves = tables["readings"], tables["moves"]
        for trial, step, score in zip(moves["trial"], moves["step"], moves["score"], strict=True):
            so_far = (readings["trial"] == trial) & (readings["step"] <= step)
            values = dict(zip(readings["site"][so_far], readings["value"][so_far], strict=True))
            self.assertAlmostEqual(score, 3 + np.maximum([*values.values()], 0.5).sum(), places=4)

    def test_a_risky_route_scores_the_mean_of_its_endings(self):
        def score(route):
            ore = "{name='ore', type='normal', mean=1, sd=1, scatter=0.5}"
            changes = (f"model.attribute=[{ore}]", "model.particles=32")
            words = [word for one in (*changes, "query.of=mean(ore)") for word in ("--set", one)]
            printed = self.sonde("score", "study.toml", "--route", route, "--json", *words).stdout
            return json.loads(printed)

        self.ring(0)
        first = score("1")
        self.ring(0.25)
        both = score("1,6")
        wanted = 0.75 * (0.25 * first["objective"] + 0.75 * both["objective_if_safe"])
        error = np.hypot(first["se"], both["se"])
        self.assertAlmostEqual(both["objective"], wanted, delta=4 * error)


if __name__ == "__main__":
    unittest.main()
