"""Query functions, planners and sources of worlds that are written in Python."""

import contextlib
import gc
import io
import os
import re
import signal
import subprocess
import sys
import unittest
import warnings
from pathlib import Path

import numpy as np
import sonde
from harness import SondeTest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "python-extending.md").read_text(encoding="utf-8")
RISKY = ROOT / "studies" / "risk-example" / "study.toml"
FIELD = {"name": "t", "type": "normal", "mean": 0, "sd": 1, "length": 4}
GAUSSIAN = {"kind": "acygp", "attribute": [FIELD]}


@sonde.worlds
def mixed(count, rng, sites, chance: float = 0.3):
    shape = (count, len(sites))
    return {"seep": rng.random(shape) < chance, "t": rng.integers(4, size=shape) / 2}


def study(of="any(seep)", planner="greedy", sensor=None, model=None, **query):
    return {
        "trials": 12,
        "scenario": {
            "kind": "survey",
            "sites": "sites.csv",
            "moves": 2,
            "sensor": sensor or {"attribute": "seep", "flip": 0.1},
        },
        "model": model or {"kind": "mixed", "count": 201},
        "query": {"of": of, **query},
        "planner": [planner if isinstance(planner, dict) else {"kind": planner}],
    }


class Extending(SondeTest):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("error", sonde.StudyWarning)
        for name, text in re.findall(r'```\w+ title="(.+?)"\n(.*?)```', PAGE, re.DOTALL):
            self.write(name, text.splitlines())

    def assert_same(self, first, second, columns=("score", "answer", "true_answer")):
        for column in columns:
            np.testing.assert_array_equal(first.trials[column], second.trials[column], column)
        np.testing.assert_array_equal(first.moves["to"], second.moves["to"])

    def assert_fails(self, pattern, settings, **options):
        with self.assertWarnsRegex(sonde.StudyWarning, pattern):
            return sonde.run(settings, **options)

    def test_the_manual_runs(self):
        names = {}
        with contextlib.redirect_stdout(io.StringIO()):
            exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), names)
        ahead, chance = (one["score"]["mean"] for one in names["results"].summary()["planners"])
        self.assertGreater(ahead, chance)
        spanned = "max(depth * seep where visited) - min((depth where seep) where visited)"
        route = ["slope", "plain"]
        for ours, theirs in [
            ("depth_spanned()", f"max({spanned}, 0)"),
            ("deep_finds()", "sum(seep * depth / 1000 where visited)"),
        ]:
            self.assertAlmostEqual(
                sonde.score(study(ours), route)["objective"],
                sonde.score(study(theirs), route)["objective"],
                places=5,
            )

    def test_answers_equal_those_of_expressions(self):
        def labelled(worlds):
            return np.where(worlds["seep"].any(axis=1), "yes", "no")

        def at(worlds, site):
            return worlds["t"][:, worlds.sites.index(site)]

        cases = [
            ("any(seep)", bool, None, lambda w: w["seep"].any(axis=1)),
            (
                "count(seep and visited)",
                float,
                None,
                lambda w, visited: w["seep"][:, visited].sum(1),
            ),
            ("count(seep and visited)", bool, "count", lambda w: w["seep"]),
            ("max(t * depth where visited)", float, "max", lambda w: w["t"] * w["depth"]),
            ('if any(seep) then "yes" else "no"', ["yes", "no"], None, labelled),
            (
                "(max(t), any(seep))",
                (float, bool),
                None,
                lambda w: (w["t"].max(1), w["seep"].any(1)),
            ),
            ('t["slope"]', float, None, at),
        ]
        for expression, returns, reduction, function in cases:
            sonde.query_function(returns=returns, over_visited=reduction, name="f")(function)
            with self.subTest(expression):
                call = 'f("slope")' if function is at else "f()"
                self.assert_same(sonde.run(study(call)), sonde.run(study(expression)))

    def test_worlds_that_change_in_place_get_their_own_answers(self):
        @sonde.query_function(returns=float)
        def peak(worlds):
            return worlds["t"].max(axis=1)

        @sonde.query_function(returns=float, over_visited="sum")
        def gain(worlds):
            return np.maximum(worlds["t"], 0)

        setting = {"sensor": {"attribute": "t", "noise": 0.2}, "model": GAUSSIAN}
        for ours, theirs in [("peak()", "max(t)"), ("gain()", "sum(max(t, 0) where visited)")]:
            self.assert_same(*(sonde.run(study(of, **setting), trials=2) for of in (ours, theirs)))

    def test_a_linear_function_is_checked_and_scored_in_closed_form(self):
        linear = sonde.query_function(returns=float, linear=True, name="f")
        setting = {"sensor": {"attribute": "t", "noise": 0.2}, "model": GAUSSIAN}
        linear(lambda w: 1000 + w["t"] @ w["depth"] / 500)
        ours, theirs = (
            sonde.run(study(of, **setting)) for of in ("f()", "1000 + sum(t * depth) / 500")
        )
        for column in ("score", "answer"):
            np.testing.assert_allclose(ours.trials[column], theirs.trials[column], 1e-5)
        linear(lambda w: w["t"].max(axis=1))
        with self.assertRaisesRegex(RuntimeError, "not a weighted sum"):
            sonde.run(study("f()", **setting))

    def test_wrong_answers_are_explained(self):
        for returns, function, message in [
            (bool, lambda w: w["seep"].any(axis=0), r"shape \(4,\), but needs \(201,\)"),
            (bool, lambda w: w["seep"].sum(axis=1), "is int64, but `returns` says bool"),
            (float, lambda w: np.full(len(w), np.nan), "NaN"),
            (float, lambda w: None, "`return` missing"),
            (["a", "b"], lambda w: np.full(len(w), "c"), "has 'c', which is not in"),
            (bool, lambda w: w["seap"], "no attribute or known column 'seap'"),
            (bool, lambda w: w["seep"].fill(True), "read-only"),
        ]:
            sonde.query_function(returns=returns, name="f")(function)
            with self.subTest(message), self.assertRaisesRegex(RuntimeError, message):
                sonde.run(study("f()"))

    def test_wrong_definitions_and_options_are_refused(self):
        with self.assertRaisesRegex(TypeError, "returns=bool"):
            sonde.query_function(lambda worlds: 0)
        for define in [
            sonde.query_function(returns=bool, name="count"),
            sonde.query_function(returns=bool, name="escape_confirmed"),
            sonde.planner(name="qdas"),
            sonde.worlds(name="table"),
        ]:
            with self.assertRaisesRegex(sonde.InputError, "built-in|scenario"):
                define(lambda a, b=0, c=0: 0)
        with self.assertRaisesRegex(sonde.InputError, "did you mean 'chance'"):
            sonde.run(study(), set={"model.chanse": 0.5})
        with self.assertRaisesRegex(sonde.InputError, "number"):
            sonde.run(study(), set={"model.chance": "half"})
        sonde.worlds(name="odd")(lambda count, rng, sites: rng.random((count, len(sites))))
        with self.assertRaisesRegex(RuntimeError, "other than 0 and 1"):
            sonde.run(study(model={"kind": "odd"}))

    def test_what_is_kept_stays_whole(self):
        kept = []

        @sonde.query_function(returns=bool)
        def keeping(worlds):
            kept.append((worlds, worlds["seep"], worlds["seep"].copy()))
            return worlds["seep"].any(axis=1)

        @sonde.planner
        def hoarder(situation):
            turns.append((situation, situation.draw(70)))
            return "slope" if situation.moves_left == 2 else "shelf"

        turns = []
        sonde.run(study("keeping()", "hoarder", {"attribute": "seep"}), trials=1)
        gc.collect()
        for worlds, array, copy in kept:
            np.testing.assert_array_equal(array, copy)
            self.assertRaisesRegex(RuntimeError, "only during", worlds.__getitem__, "t")
        situation, drawn = turns[1]
        self.assertRaisesRegex(RuntimeError, "only during", situation.scores, ["slope"])
        ((attribute, site, value),) = situation.readings
        self.assertEqual((attribute, site, situation.place), ("seep", "slope", "slope"))
        self.assertEqual(situation.visited.tolist(), [False, True, False, False])
        self.assertEqual(drawn["seep"][:, 1].tolist(), [value] * 70)

    def test_scores_of_routes_are_those_of_sonde_score(self):
        @sonde.planner
        def scoring(situation):
            found.extend(situation.scores([["middle", "up"], ["middle", "down"], ["up"]]))

        found = []
        settings = {"sweep": {}, "risk.bound": 1, "planner": [{"kind": "scoring"}]}
        sonde.run(RISKY, trials=1, set=settings)
        wanted = [sonde.score(RISKY, ["middle", to], set=settings) for to in ("up", "down")]
        np.testing.assert_allclose(found, [*(one["objective"] for one in wanted), -np.inf], 1e-6)

    def test_the_risk_bound_holds_for_a_planner(self):
        @sonde.planner
        def reckless(situation):
            offered.update(move.to for move in situation.moves)
            return "middle" if situation.place == "ship" else "down"

        offered = set()
        settings = {"sweep": {}, "risk.bound": 0.05, "planner": [{"kind": "reckless"}]}
        self.assert_fails("risk bound does not admit", RISKY, trials=1, set=settings)
        self.assertEqual(offered - {"ship"}, {"middle", "up"})

    def test_results_repeat_on_any_threads_and_follow_the_seed(self):
        @sonde.query_function(returns=float)
        def seen(worlds, visited):
            return worlds["seep"][:, visited].sum(axis=1)

        @sonde.planner
        def jittery(situation, spread, notes=()):
            notes.append(situation.memory.setdefault("first", situation.rng.random()))
            scores = situation.scores(situation.moves) + situation.draw(5)["t"].mean() * len(notes)
            return situation.moves[np.argmax(situation.rng.normal(scores * sum(notes), spread))]

        settings = study("seen()", {"kind": "jittery", "spread": 0.1, "notes": []})
        self.assert_same(*(sonde.run(settings, trials=60, threads=count) for count in (1, 4)))
        chances = [
            sonde.score(study("seen()"), ["slope"], set=seeds)["objective"]
            for seeds in ({"seed": 1}, {"seed": 2}, {"seed": 1, "model.seed": 2})
        ]
        self.assertNotEqual(chances[0], chances[1])
        self.assertEqual(chances[1], chances[2])

    def test_an_exception_fails_one_mission_and_is_shown(self):
        @sonde.planner
        def flaky(situation):
            return situation.moves[1 // int(situation.rng.integers(3))]

        results = self.assert_fails("(?s)ZeroDivisionError.*in flaky", study(planner="flaky"))
        self.assertIn(len(results.errors["cause"]), range(1, 12))

    def test_resuming_needs_the_same_definition_in_any_process(self):
        source = (
            "import sonde\nLIMIT = {}\n"
            "def near(move): return move.distance_m < LIMIT and move.to not in {{'a', 'b', 'c'}}\n"
            "@sonde.planner\ndef short(now): return [move for move in now.moves if near(move)]\n"
        )
        settings = study("max(t)", "short", {"attribute": "t"}, GAUSSIAN)
        script = f"{source.format(99)}sonde.run({settings}, 'a.h5', trials=1)"
        subprocess.run([sys.executable, "-c", script], check=True)
        exec("# A comment.\n" + source.format(99), {"__name__": "__main__"})
        self.assertEqual(len(sonde.run(settings, "a.h5", trials=2, resume=True).trials["score"]), 2)
        exec(source.format(98), {"__name__": "__main__"})
        with self.assertRaisesRegex(sonde.InputError, "'Python planner short' has changed"):
            sonde.run(settings, "a.h5", trials=3, resume=True)

    def test_ctrl_c_stops_a_function_that_never_returns(self):
        @sonde.planner
        def endless(situation):
            os.kill(os.getpid(), signal.SIGINT)
            while True:
                pass

        previous = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, previous)
        with self.assertRaises(KeyboardInterrupt):
            sonde.run(study(planner="endless"), "a.h5", trials=1)
        sonde.planner(name="endless")(lambda situation: None)
        self.assertEqual(len(sonde.run(study(planner="endless")).trials["score"]), 12)


if __name__ == "__main__":
    unittest.main()
