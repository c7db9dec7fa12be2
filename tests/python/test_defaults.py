"""What a study gets for all that it leaves out."""

import json
import random
import unittest

import numpy as np
from harness import SondeTest

GRAPH = 'kind = "graph", generate = "roads", size = 36, classes = 2, moves = 2'
SEARCH = GRAPH + ', target = "a"'
AREAS = (
    'kind = "areas", grid = [4, 4], window = 2, above = 0.5, moves = 2, '
    'sensor = {attribute = "t", noise = 0.1}'
)
FIELD = 'model = {kind = "acygp", attribute = {name = "t", mean = 0, sd = 1, length = 2}}'
BANDIT = 'kind = "bandit", dimensions = 1, points = 8, moves = 40, noise = 0.1'
BALL = 'kind = "bandit", arms = "ball", moves = 2'


class DefaultsTest(SondeTest):
    def run_study(self, scenario, *lines, trials=1, sets=(), status=0):
        self.write("study.toml", [f"trials = {trials}", f"scenario = {{{scenario}}}", *lines])
        changes = [word for change in ("replays=0", *sets) for word in ("--set", change)]
        return self.sonde(
            "run", "study.toml", "--threads", 1, "--overwrite", *changes, status=status
        )

    def summary(self, *study, **options):
        self.run_study(*study, **options)
        return json.loads(self.sonde("summary", "study.h5", "--json").stdout)

    def planners(self, *study, **options):
        self.run_study(*study, **options)
        return {name.decode() for name in self.tables()["trials"]["planner"]}


class Planner(DefaultsTest):
    def test_a_scenarios_own_query_gets_its_specialist(self):
        for kind, study in [
            ("sigma-optimal", [GRAPH]),
            ("sopt", [SEARCH]),
            ("sopt", [SEARCH, 'query.of = "sum(target where visited)"']),
            ("thompson", [BANDIT]),
            ("area-search", [AREAS, FIELD]),
            ("pattern-search", [AREAS + ', pattern = "max(t)"', FIELD]),
            ("region-index", ['kind = "sources", width = 8', "query.until = 0.9"]),
        ]:
            self.assertEqual(self.planners(*study), {kind}, study)

    def test_anything_else_gets_adaptive(self):
        for study in [
            [GRAPH, 'query.of = "mean(a)"'],
            [SEARCH, "query.best_share = 0.5"],
            [AREAS, FIELD, 'sweep.scenario.pattern = ["mean(t)", "max(t)"]'],
            ['kind = "fire-roads", moves = 1'],
        ]:
            self.assertEqual(self.planners(*study), {"adaptive"}, study)

    def test_its_options_can_be_set(self):
        self.assertEqual(self.planners(SEARCH, sets=["planner.sopt.alpha=0.1"]), {"sopt"})
        self.assertEqual(self.planners(SEARCH, sets=["planner.adaptive.rollouts=9"]), {"adaptive"})
        refusal = self.run_study(SEARCH, sets=["planner.sopt.alpha=much"], status=2)
        self.assertIn("alpha", refusal.stderr)

    def test_one_that_aims_is_refused_at_once_if_that_cannot_be_scored(self):
        query = 'query.of = "mean(reward)"'
        refusal = self.run_study(BALL, query, 'planner.kind = "thompson"', status=2)
        self.assertIn("aims the sensor", refusal.stderr)
        self.assertEqual(self.planners(BALL, query), {"adaptive"})

        several = 'kind = "sources", width = 64, sources = 6, moves = 2'
        refusal = self.run_study(
            several, 'query.of = "signal"', 'planner.kind = "compressive"', status=2
        )
        self.assertIn("aims the sensor", refusal.stderr)


class Ranking(DefaultsTest):
    def test_a_bandit_is_won_by_the_least_regret(self):
        planners = 'planner = [{kind = "random"}, {kind = "thompson"}]'
        summary = self.summary(BANDIT, planners, trials=30)
        regrets = self.tables()["trials"]["cumulative_regret"].reshape(-1, 2).mean(axis=0)
        np.testing.assert_allclose([one["merit"]["mean"] for one in summary["planners"]], regrets)
        self.assertEqual(summary["pairs"][0]["winner"], "thompson")
        self.assertRegex(summary["conclusion"], "^thompson beats random .* mean cumulative_regret")

    def test_giving_up_wins_no_bandit(self):
        planners = 'planner = [{kind = "route", route = ["0"]}, {kind = "random"}]'
        summary = self.summary(BANDIT, planners, trials=30)
        self.assertIsNone(summary["pairs"][0]["winner"])

    def test_a_gauge_ranks_only_the_scenarios_own_query(self):
        for ranked_by, study in [
            ("mean recall", [AREAS, FIELD, 'query.of = "found()"']),
            ("mean recall", ['kind = "sources", width = 8, sources = 2, moves = 2']),
            ("mean survey_error", [GRAPH]),
            ("mean accuracy", [GRAPH, 'query.rank_by = "accuracy"']),
            ("mean score", [GRAPH, 'query.rank_by = "score"']),
            ("mean score", [GRAPH, 'query.of = "mean(a)"']),
        ]:
            summary = self.summary(*study, 'planner.kind = "random"')
            self.assertEqual(summary["cases"][0]["ranked_by"], ranked_by)
        refusal = self.run_study(GRAPH, 'query.rank_by = "acuracy"', status=2)
        self.assertIn("did you mean 'accuracy'", refusal.stderr)


class Missions(DefaultsTest):
    def test_a_fleet_knows_every_start(self):
        self.write("nodes.csv", ["id,label", "p,a", "q,b", "r,b", "s,a"])
        self.write("edges.csv", ["from,to", "p,q", "q,r", "r,s"])
        self.run_study(
            'kind = "graph", nodes = "nodes.csv", edges = "edges.csv", target = "a", moves = 1',
            'vehicle = [{start = "p"}, {start = "s"}]',
            'planner.kind = "adaptive"',
        )
        trials = self.tables()["trials"]
        self.assertEqual((trials["hits"][0], trials["score"][0]), (2, 0))

    def test_information_stops_a_mission_at_its_true_threshold(self):
        draws = random.Random(1)
        worlds = np.array([[draws.random() < 0.4 for _ in range(6)] for _ in range(200)])
        self.write("sites.csv", ["id", *"abcdef"])
        self.write("worlds.csv", ["a,b,c,d,e,f", *(",".join(map(str, row)) for row in 1 * worlds)])
        self.run_study(
            'kind = "survey", sites = "sites.csv", moves = 5, sensor = {attribute = "seep"}',
            'model = {kind = "table", worlds = "worlds.csv"}',
            'query = {of = "count(seep)", until = 0.6}',
            *(
                f'[[planner]]\nkind = "{kind}"\nrollouts = 50\nworlds = 64'
                for kind in ("adaptive", "qdas", "pomcp")
            ),
            trials=20,
        )
        tables = self.tables()
        trials, readings = tables["trials"], tables["readings"]
        counts = worlds.sum(axis=1)
        prior = np.bincount(counts) / len(counts)

        def divergence(left):
            chances = np.bincount(counts[left], minlength=len(prior)) / left.sum()
            return sum(p * np.log(p / q) for p, q in zip(chances, prior, strict=True) if p > 0)

        for at, (planner, trial) in enumerate(zip(trials["planner"], trials["trial"], strict=True)):
            own = (readings["planner"] == planner) & (readings["trial"] == trial)
            left = np.full(len(worlds), True)
            for site, value in zip(readings["site"][own], readings["value"][own], strict=True):
                self.assertLess(divergence(left), 0.6)
                left &= worlds[:, "abcdef".index(site.decode())] == value
            self.assertAlmostEqual(trials["score"][at], divergence(left), places=5)
            met = divergence(left) >= 0.6
            self.assertEqual(trials["ending"][at], b"threshold" if met else b"moves")
        self.assertEqual(set(trials["ending"]), {b"threshold", b"moves"})

    def test_a_mission_longer_than_the_horizon_keeps_its_aim(self):
        self.write("sites.csv", ["id,x,y,prize", *(f"{x},{x},0,{x // 90}" for x in range(100))])
        for sensor, law in [("flip = 0.1", '"binary"'), ("noise = 0.1", '"normal"')]:
            self.run_study(
                'kind = "survey", sites = "sites.csv", start = "0", range = 1, moves = 230, '
                f'sensor = {{attribute = "t", {sensor}}}',
                FIELD.replace("mean = 0", f"type = {law}, mean = 5"),
                'query.of = "sum(t * prize where visited)"',
                'planner = {kind = "adaptive", rollouts = 400}',
            )
            tables = self.tables()
            self.assertLessEqual({b"%d" % x for x in range(90, 100)}, set(tables["moves"]["to"]))
            self.assertTrue(np.isnan(tables["trials"]["expected"][0]))

    def test_a_rasters_background_hides_no_source(self):
        cells = np.ones((23, 37))
        cells[7, 20] = 15
        header = ["ncols 37", "nrows 23", "xllcorner 0", "yllcorner 0", "cellsize 1"]
        self.write("scene.asc", [*header, *(" ".join(map(str, row)) for row in cells)])
        self.run_study('kind = "sources", raster = "scene.asc", threshold = 8', trials=5)
        np.testing.assert_array_equal(self.tables()["trials"]["recall"], 1)


if __name__ == "__main__":
    unittest.main()
