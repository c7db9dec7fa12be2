"""Many binary readings of a described field against a closed form, and the limits on memory."""

import json
import unittest

import numpy as np
from harness import SondeTest
from scipy.stats import binom, entropy

COUNTED = 20
FLIP = 0.1
# The sites are independent, and each has ore with chance 1/2.
STUDY = f"""trials = 1
[scenario]
kind = "survey"
sites = "sites.csv"
start = "s0"
moves = 12
range = 40
sensor = [{{attribute = "ore", flip = {FLIP}}}]
[query]
of = "count(ore and x < {COUNTED})"
[model]
kind = "acygp"
attribute = [{{name = "ore", type = "binary", mean = 0, sd = 1, length = 0.01}}]
"""
ROUTE = [f"s{site}" for site in range(COUNTED)]


def information(sites_read):
    """About the count. Only how many of the readings show ore matters."""

    def law(sites, chance):
        return binom.pmf(np.arange(sites + 1), sites, chance)

    left = 0
    for shown, chance in enumerate(law(sites_read, 0.5)):
        read = np.convolve(law(shown, 1 - FLIP), law(sites_read - shown, FLIP))
        left += chance * entropy(np.convolve(read, law(COUNTED - sites_read, 0.5)))
    return entropy(law(COUNTED, 0.5)) - left


class Field(SondeTest):
    def setUp(self):
        super().setUp()
        self.write("study.toml", [STUDY])
        self.lay_out(COUNTED)

    def lay_out(self, sites):
        self.write("sites.csv", ["id,x,y", *(f"s{site},{site},0" for site in range(sites))])


class LongRoutes(Field):
    def score(self, route, *settings):
        words = [word for setting in settings for word in ("--set", setting)]
        found = self.sonde("score", "study.toml", "--route", ",".join(route), "--json", *words)
        return json.loads(found.stdout)

    def assert_score(self, found, wanted):
        self.assertLess(found["se"], 0.01)
        self.assertAlmostEqual(found["objective"], wanted, delta=4 * found["se"])

    def test_a_score_is_right_at_any_length(self):
        for length in (6, 10, COUNTED):
            self.assert_score(self.score(ROUTE[:length]), information(length))

    def test_it_is_right_when_the_prior_takes_several_banks(self):
        self.lay_out(140)
        self.assert_score(self.score(ROUTE), information(COUNTED))

    def test_it_is_right_beside_a_normal_attribute(self):
        heat = '{name = "heat", type = "normal", mean = 0, sd = 1, length = 3}'
        self.write("study.toml", [STUDY.replace("length = 0.01}", "length = 0.01}, " + heat)])
        self.assert_score(self.score(ROUTE), information(COUNTED))

    def test_each_loss_counts_with_its_score_so_far(self):
        risk = 0.05
        legs = (f"{a},{b},{risk}" for a, b in zip(["s0", *ROUTE], ROUTE, strict=False))
        self.write("links.csv", ["from,to,risk", *legs])
        self.write("study.toml", [STUDY.replace("range = 40", 'links = "links.csv"')])
        found = self.score(ROUTE)
        lost = sum((1 - risk) ** leg * risk * information(leg) for leg in range(COUNTED))
        self.assert_score(found, lost + (1 - risk) ** COUNTED * information(COUNTED))

    def test_planners_do_not_prefer_repeats_to_new_sites(self):
        planners = "planner=[{kind='adaptive',rollouts=100},{kind='qdas',rollouts=100}]"
        self.sonde("run", "study.toml", "--set", planners, "--threads", 1)
        for route in self.tables()["moves"]["to"].reshape(2, 12):
            self.assertGreaterEqual(len(set(route)), 11)


class Memory(Field):
    def refusal(self, *lines):
        self.lay_out(500)
        self.write("study.toml", lines)
        return self.sonde("run", "study.toml", status=2).stderr

    def test_too_many_worlds_are_refused(self):
        for kind in ("adaptive", "qdas", "greedy", "pomcp"):
            said = self.refusal(STUDY, f'[[planner]]\nkind = "{kind}"\nworlds = 200_001')
            self.assertRegex(said, r"study.toml:17: 200001 worlds .* at most 200000")

    def test_too_many_particles_are_refused(self):
        learned = STUDY.replace(", mean = 0, sd = 1, length = 0.01", "")
        said = self.refusal(learned, "particles = 40_001")
        self.assertRegex(said, r"study.toml:15: 40001 particles .* at most 40000")


if __name__ == "__main__":
    unittest.main()
