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


def expected(score, sites_read, sites):
    """The mean score of the count's law after the readings. Only how many show ore matters."""

    def law(sites, chance):
        return binom.pmf(np.arange(sites + 1), sites, chance)

    mean = 0
    for shown, chance in enumerate(law(sites_read, 0.5)):
        read = np.convolve(law(shown, 1 - FLIP), law(sites_read - shown, FLIP))
        mean += chance * score(np.convolve(read, law(sites - sites_read, 0.5)))
    return mean


def information(sites_read, sites=COUNTED):
    return expected(entropy, 0, sites) - expected(entropy, sites_read, sites)


class Field(SondeTest):
    def setUp(self):
        super().setUp()
        self.write("study.toml", [STUDY])
        self.lay_out(COUNTED)

    def lay_out(self, sites):
        self.write("sites.csv", ["id,x,y", *(f"s{site},{site},0" for site in range(sites))])

    def score(self, route, *settings):
        words = [word for setting in settings for word in ("--set", setting)]
        found = self.sonde("score", "study.toml", "--route", ",".join(route), "--json", *words)
        return json.loads(found.stdout)

    def assert_score(self, found, wanted):
        self.assertLess(found["se"], 0.01)
        self.assertAlmostEqual(found["objective"], wanted, delta=4 * found["se"])


class LongRoutes(Field):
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


class ManyAnswers(Field):
    """A count of many sites has so many values that even a few readings leave few worlds each."""

    SITES = 100
    LIKELIEST = ("query.objective='probability'", "query.top=1")

    def setUp(self):
        super().setUp()
        self.write("study.toml", [STUDY.replace(f" and x < {COUNTED}", "")])
        self.lay_out(self.SITES)

    def test_a_batch_s_curve_is_right_at_every_length_and_never_falls(self):
        plan = json.loads(self.sonde("plan", "study.toml", "--batch", 12, "--json").stdout)
        self.assertEqual(len(set(plan["batch"])), 12)
        scores = [point["score"] for point in plan["curve"]]
        self.assertEqual(scores, sorted(scores))
        for length, point in enumerate(plan["curve"]):
            wanted = information(length, self.SITES)
            self.assert_score({**point, "objective": point["score"]}, wanted)

    def test_a_score_is_right_for_a_few_readings(self):
        for length in (6, 9):
            self.assert_score(self.score(ROUTE[:length]), information(length, self.SITES))

    def test_a_pair_of_counts_is_told_as_much_as_the_one_that_is_read(self):
        self.lay_out(2 * COUNTED)
        pair = f"query.of='(count(ore and x < {COUNTED}), count(ore and x >= {COUNTED}))'"
        self.assert_score(self.score(ROUTE[:7], pair), information(7))

    def test_the_chance_of_the_likeliest_count_is_right(self):
        self.lay_out(60)
        for length in (7, 12):
            found = self.score(ROUTE[:length], *self.LIKELIEST)
            self.assertLess(found["se"], 0.001)
            self.assert_score(found, expected(max, length, 60))

    def test_so_is_a_mission_s(self):
        settings = (*self.LIKELIEST, "planner=[{kind='random'}]", "scenario.moves=1")
        words = [word for setting in settings for word in ("--set", setting)]
        self.sonde("run", "study.toml", "--trials", 200, "--threads", 1, *words)
        scores = self.tables()["trials"]["score"]
        self.assertGreater(scores.min(), 0.05)
        self.assertAlmostEqual(scores.mean(), expected(max, 1, self.SITES), delta=0.002)

    def test_a_short_mission_does_not_prefer_repeats(self):
        self.write("sites.csv", ["id,x,y", *(f"s{at},{at % 15},{at // 15}" for at in range(225))])
        patchy = STUDY.replace("mean = 0, sd = 1, length = 0.01", "mean = -1, sd = 2, length = 1.5")
        self.write("study.toml", [patchy])
        self.sonde("run", "study.toml", "--set", "scenario.moves=5", "--trials", 4, "--threads", 1)
        tables = self.tables()
        routes = tables["moves"]["to"].reshape(4, 5)
        self.assertGreaterEqual(sum(len(set(route)) for route in routes), 19)
        self.assertGreater(tables["trials"]["expected"].min(), 0)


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
