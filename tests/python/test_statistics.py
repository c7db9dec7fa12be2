"""The summary's statistics, against SciPy; its formats; and runs to a precision."""

import csv
import io
import json
import signal
import subprocess
import time
import unittest
from collections import Counter

import h5py
import numpy as np
from harness import PROGRAM, STUDY, SondeTest
from scipy import stats


class StatisticsTest(SondeTest):
    def summary(self, *files):
        return json.loads(self.sonde("summary", *(files or ["study.h5"]), "--json").stdout)


class AgainstScipy(StatisticsTest):
    def test_normal_scores_get_the_paired_t_test_with_bonferronis_correction(self):
        self.sonde("run", "study.toml")
        scores = np.random.default_rng(1).normal(size=(60, 2, 2)) + [0.5, 0]
        with h5py.File(self.folder / "study.h5", "r+") as file:
            file["trials/score"][:] = scores.ravel()
            del file.attrs["score_least"], file.attrs["score_most"]
        for pair in self.summary()["pairs"]:
            a, b = scores[:, pair["case"]].T
            test = stats.ttest_rel(a, b)
            interval = stats.t.interval(1 - 0.05 / 2, 59, np.mean(a - b), stats.sem(a - b))
            np.testing.assert_allclose(
                [pair[key] for key in ("t", "p_value", "adjusted_p_value")],
                [test.statistic, test.pvalue, min(1, 2 * test.pvalue)],
            )
            np.testing.assert_allclose(
                [pair["difference"][end] for end in ("low", "high")], interval
            )
            self.assertEqual(pair["winner"], pair["a"] if test.pvalue < 0.025 else None)
            self.assertEqual((pair["wins"], pair["losses"]), (sum(a > b), sum(a < b)))

    def test_rates_get_exact_binomial_intervals(self):
        self.sonde("run", "study.toml", "--set", 'query={of="count(blocked)"}')
        trials = self.tables()["trials"]
        right = (trials["answer"] == trials["true_answer"])[::4]
        found = self.summary()["planners"][0]["calibration"]["answers"]
        exact = stats.binomtest(int(right.sum()), 60).proportion_ci()
        np.testing.assert_allclose([found["observed"]["low"], found["observed"]["high"]], exact)
        self.assertAlmostEqual(found["stated"], trials["confidence"][::4].mean())

    def test_a_miss_costs_more_than_any_success(self):
        self.sonde("run", "study.toml", "--set", "query.until=1", "--set", "query.best_share=0.5")
        trials = self.tables()["trials"]
        costs = np.where(trials["ending"] == b"threshold", trials["moves"], 5 + 1)[2::4]
        planner = self.summary()["planners"][2]
        self.assertAlmostEqual(planner["merit"]["mean"], np.sort(costs)[:30].mean())
        self.assertAlmostEqual(planner["reached"]["mean"], np.mean(costs <= 5))
        lengths = {one["moves"]: one["trials"] for one in planner["lengths"]["threshold"]}
        self.assertEqual(lengths, Counter(costs[costs <= 5]))


class Formats(StatisticsTest):
    def test_names_stay_text_and_negative_numbers_stay_numbers(self):
        names = ["a|b", "</script>", "- *x*"]
        more = [f'[[planner]]\nkind = "greedy"\nname = "{name}"' for name in names]
        self.write("study.toml", [STUDY, *more])
        self.sonde("run", "study.toml")

        text = self.sonde("summary", "study.h5", "--format", "csv").stdout
        rows = list(csv.DictReader(io.StringIO(text)))
        self.assertEqual(
            {row["planner"] for row in rows}, {"random", "'=1+1", "a|b", "</script>", "'- *x*"}
        )
        differences = [float(row["value"]) for row in rows if row["quantity"] == "difference"]
        self.assertEqual(
            differences, [pair["difference"]["mean"] for pair in self.summary()["pairs"]]
        )
        self.assertLess(min(differences), 0)

        markdown = self.sonde("summary", "study.h5", "--format", "markdown").stdout
        for cell in (r"| a\|b ", r"| \</script\> ", r"| \- \*x\* "):
            self.assertIn(cell, markdown)
        self.assertNotIn("</script>", markdown)

    def test_bad_requests_are_refused(self):
        self.sonde("run", "study.toml")
        for words in (["--format", "xml"], ["--format", "csv", "--json"], ["./study.h5"]):
            self.sonde("summary", "study.h5", *words, status=2)


class SeveralFiles(StatisticsTest):
    def test_planners_are_paired_only_on_the_same_worlds(self):
        self.sonde("run", "study.toml", "--out", "a.h5")
        self.write("study.toml", [STUDY.replace('"random"\nname = "=1+1"', '"greedy"')])
        self.sonde("run", "study.toml", "--out", "b.h5", "--trials", 40)
        pairs = {(one["a"], one["b"]): one for one in self.summary("a.h5", "b.h5")["pairs"]}
        self.assertEqual(len(pairs), 6)
        self.assertEqual(pairs["random (a.h5)", "random (b.h5)"]["ties"], 40)
        self.assertAlmostEqual(
            pairs["random (a.h5)", "greedy"]["difference"]["mean"],
            self.summary("b.h5")["pairs"][1]["difference"]["mean"],
        )

        for change, cause in (("seed=5", "seed"), ('scenario.start="-3"', "`start`")):
            self.sonde("run", "study.toml", "--out", "c.h5", "--overwrite", "--set", change)
            summary = self.summary("a.h5", "c.h5")
            self.assertEqual((len(summary["cases"]), len(summary["pairs"])), (2, 4))
            text = self.sonde("summary", "a.h5", "c.h5").stdout
            self.assertRegex(text, f"Not paired with a.h5: .*{cause}")


class Precision(StatisticsTest):
    def setUp(self):
        super().setUp()
        self.write("study.toml", [STUDY.replace('"random"\nname = "=1+1"', '"greedy"')])

    def run_to(self, precision, out, *words, **options):
        return self.sonde(
            "run", "study.toml", "--precision", precision, "--out", out, *words, **options
        )

    def margin(self, file):
        differences = [pair["difference"] for pair in self.summary(file)["pairs"]]
        return max(max(one["high"] - one["mean"], one["mean"] - one["low"]) for one in differences)

    def test_it_stops_at_the_first_look_that_is_precise_enough(self):
        self.assertIn("was reached", self.run_to(0.05, "whole.h5", "--threads", 1).stderr)
        trials = self.summary("whole.h5")["finished_trials"]
        self.assertLessEqual(self.margin("whole.h5"), 0.05)

        self.sonde("run", "study.toml", "--trials", trials)
        self.assertLess(self.margin("study.h5"), self.margin("whole.h5"))

        for cap in (50, round(trials / 1.5)):
            capped = self.run_to(0.05, "parts.h5", "--trials", cap, "--resume", "--threads", 3)
            self.assertIn(f"the cap stopped the run at {cap} trials", capped.stderr)
        self.run_to(0.05, "parts.h5", "--resume")
        self.assert_same_results("whole.h5", "parts.h5")
        self.assertIn("Nothing to run", self.run_to(0.05, "parts.h5", "--resume").stderr)

    def test_an_interrupted_run_resumes_to_the_same_count(self):
        words = [PROGRAM, "run", "study.toml", "--precision", "0.012", "--threads", "1"]
        with subprocess.Popen(words, cwd=self.folder, stderr=subprocess.PIPE, text=True) as run:
            while not (self.folder / "study.h5").exists():
                time.sleep(0.005)
            run.send_signal(signal.SIGINT)
            message = run.communicate()[1]
        if "was reached" in message:
            self.skipTest("the run ended before the signal came")
        self.assertIn("--resume", message)
        self.assertEqual(run.returncode, 1)
        self.run_to(0.012, "study.h5", "--resume")
        self.run_to(0.012, "whole.h5")
        self.assert_same_results("whole.h5", "study.h5")

    def test_a_score_that_never_varies_does_not_run_to_the_cap(self):
        one = ['planner=[{kind="random"}]', 'query={of="blocked"}', "scenario.moves=1"]
        self.run_to(0.01, "study.h5", *(f"--set={change}" for change in one))
        self.assertLess(self.summary()["finished_trials"], 2000)

    def test_bad_precisions_are_refused(self):
        for precision in ("0", "nan", "1e999", "1%"):
            self.assertIn("--precision", self.run_to(precision, "study.h5", status=2).stderr)


if __name__ == "__main__":
    unittest.main()
