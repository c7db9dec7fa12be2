"""The standard error of `sonde score` on a learned model, against exact answers."""

import json
import unittest

import numpy as np
from harness import SondeTest
from scipy.special import expit
from scipy.stats import binom, entropy

SITES = 16
EARLIER = (1, 1, 0, 1)  # Read exactly, at sites that are not counted.
# The sites are independent but for their unknown mean, whose prior is normal with an sd of 2.
STUDY = f"""
[scenario]
kind = "survey"
sites = "sites.csv"
start = "s0"
moves = 12
range = 40
sensor = [{{attribute = "ore"}}]
[query]
of = "count(ore and x < {SITES})"
[model]
kind = "acygp"
attribute = [{{name = "ore", type = "binary", sd = 1, length = 0.01}}]
data = "earlier.csv"
particles = 128
"""

POINTS, WEIGHTS = np.polynomial.hermite_e.hermegauss(80)
WEIGHTS /= WEIGHTS.sum()
CHANCES = expit(2 * POINTS[:, None] + POINTS) @ WEIGHTS  # Of ore at a site, for each mean.
POSTERIOR = WEIGHTS * binom.pmf(sum(EARLIER), len(EARLIER), CHANCES)
POSTERIOR /= POSTERIOR.sum()


def laws(sites):
    return binom.pmf(np.arange(sites + 1), sites, CHANCES[:, None])


def information(read):
    joint = laws(read).T * POSTERIOR @ laws(SITES - read)
    return entropy(POSTERIOR @ laws(SITES)) - joint.sum(axis=1) @ entropy(joint, axis=1)


class LearnedMean(SondeTest):
    def setUp(self):
        super().setUp()
        self.write("study.toml", [STUDY])
        sites = range(SITES + len(EARLIER))
        self.write("sites.csv", ["id,x,y", *(f"s{site},{site},0" for site in sites)])
        rows = (f"s{SITES + at},{ore}" for at, ore in enumerate(EARLIER))
        self.write("earlier.csv", ["id,ore", *rows])

    def score(self, read, *words, status=0):
        route = ",".join(f"s{site}" for site in range(read))
        found = self.sonde("score", "study.toml", "--route", route, "--json", *words, status=status)
        return json.loads(found.stdout) if status == 0 else found.stderr

    def assert_covers(self, found, wanted, largest_error):
        self.assertLess(found["se"], largest_error)
        self.assertAlmostEqual(found["objective"], wanted, delta=3.5 * found["se"])

    def test_the_error_of_a_flown_route_covers_the_exact_answer(self):
        self.assert_covers(self.score(12), information(12), 0.02)

    def test_the_error_of_a_forecast_does(self):
        self.assert_covers(self.score(3), information(3), 0.02)

    def test_repeats_shrink_the_error_of_a_value_which_still_covers_it(self):
        value = ("--set", "query={of = 'count(ore and visited)', objective = 'value'}")
        once, often = self.score(1, *value), self.score(1, *value, "--repeats", 4)
        self.assert_covers(once, POSTERIOR @ CHANCES, 0.01)
        self.assert_covers(often, POSTERIOR @ CHANCES, 0.8 * once["se"])

    def test_readings_too_telling_to_follow_one_by_one_match_the_closed_form(self):
        heat = "{name = 'heat', type = 'normal', mean = 0, sd = 1, length = 3, scatter = 0.1}"
        # A count that has no bearing on it calls for particles.
        fish = "{name = 'fish', type = 'count', mean = 0, sd = 1, length = 3, scatter = 0.1}"

        def score(*attributes):
            return self.score(
                8,
                *("--set", "scenario.sensor=[{attribute = 'heat', noise = 0.1}]"),
                *("--set", "query.of=mean(heat where x < 10)"),
                *("--set", f"model={{kind = 'acygp', attribute = [{', '.join(attributes)}]}}"),
            )

        self.assert_covers(score(heat, fish), score(heat)["objective"], 0.02)

    def test_threads_change_nothing(self):
        chance = ("--set", "query.objective=probability", "--set", "model.refit=0")
        self.assertEqual(*(self.score(10, *chance, "--threads", count) for count in (1, 2)))

    def test_there_must_be_a_thread_and_a_repeat(self):
        for flag in ("--threads", "--repeats"):
            self.assertIn(flag, self.score(1, flag, 0, status=2))


if __name__ == "__main__":
    unittest.main()
