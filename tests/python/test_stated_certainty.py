"""What Sonde says of its own certainty is set against how often it is right."""

import json
import sys
import unittest
from pathlib import Path

import numpy as np
from harness import PROGRAM, SondeTest

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "bench"))
import few_readings  # noqa: E402


class SmallTables(unittest.TestCase):
    def measure(self, kind, tables):
        return few_readings.measure(kind, tables, seed=1, program=Path(PROGRAM))

    def test_intervals_hold_at_least_nine_numbers_in_ten_but_not_all(self):
        stated, held, se = self.measure(few_readings.NUMBERS, 60)
        self.assertGreater(held, stated - 3 * se)
        self.assertLess(held, 1 - 3 * se)

    def test_weakly_related_labels_are_right_as_often_as_stated(self):
        stated, right, se = self.measure(few_readings.WEAK_LABELS, 30)
        self.assertAlmostEqual(stated, right, delta=3 * se)


class Missions(SondeTest):
    def assert_intervals_hold(self, *lines):
        self.write("study.toml", [*lines, 'planner = {kind = "random"}', "risk.bound = 0.02"])
        self.sonde("run", "study.toml", "--trials", 1000)
        (planner,) = json.loads(self.sonde("summary", "study.h5", "--json").stdout)["planners"]
        held = planner["calibration"]["intervals"]["observed"]["mean"]
        self.assertAlmostEqual(held, 0.9, delta=3 * np.sqrt(0.9 * 0.1 / 1000))

    def test_intervals_hold_for_a_vehicle_that_wanders_and_strays(self):
        self.assert_intervals_hold(
            'scenario = {kind = "harbor", moves = 8, step = 100, walk = 0.6}'
        )

    def test_intervals_hold_for_the_cells_that_a_camera_meant_to_read(self):
        self.assert_intervals_hold(
            'scenario.kind = "reef"', 'query.of = "mean(cover where visited)"'
        )

    def test_a_rare_label_that_the_camera_saw_is_in_its_cell_as_often_as_stated(self):
        study = """
            query = {of = "any(bleached and visited)", objective = "probability", top = 1}
            planner = {kind = "random"}
            risk.bound = 0.05
            [scenario]
            kind = "reef"
            start = {x = -600, y = 0}
            footprint = 50
            sensor = {attribute = "bleached", flip = 0.02}
        """
        self.write("study.toml", [study])
        self.sonde("run", "study.toml", "--trials", 800)
        trials = self.tables()["trials"]
        gap = (trials["answer"] == trials["true_answer"]) - trials["confidence"]
        self.assertAlmostEqual(gap.mean(), 0, delta=3 * gap.std() / np.sqrt(gap.size))

    def test_the_harbors_loosest_bound_buys_reward_with_risk(self):
        study = ROOT / "studies" / "harbor-bounds.toml"
        self.sonde("run", study, "--trials", 2, "--out", "study.h5")
        trials = self.tables()["trials"]
        loosest, strictest = (trials["case"] == case for case in (0, 2))
        for column in ("score", "risk"):
            self.assertGreater(trials[column][loosest].min(), trials[column][strictest].max())

    def test_a_camera_reads_where_the_current_has_taken_it(self):
        study = """
            scenario = {kind = "reef", moves = 2, walk = 0, drift_sd = 0, sensor = [
                {attribute = "cover", noise = 1e-3}]}
            planner = {kind = "route", route = ["e16n11", "e13n11"]}
            [truth]
            kind = "acygp"
            attribute = {name = "cover", mean = 0, sd = 1e-2, length = 300}
            edge = {from = "east", to = "cover", weight = 1}
            vehicle.drift = [0.1, 0]
        """
        self.write("study.toml", [study])
        self.sonde("run", "study.toml", "--trials", 1)
        flown = 50 * np.arange(1, 7)
        read = sorted(self.tables()["readings"]["value"], reverse=True)
        np.testing.assert_allclose(read, 950 - 0.9 * flown, atol=0.1)

    def test_two_passes_may_disagree_about_a_label_that_is_read_exactly(self):
        study = """
            scenario = {kind = "reef", step = 300, drift_sd = 0.03, sensor.attribute = "coral"}
            query.of = "count(visited)"
            planner = {kind = "random"}
        """
        self.write("study.toml", [study])
        self.sonde("run", "study.toml", "--trials", 10)
        self.assertNotIn(b"error", self.tables()["trials"]["ending"])


class AttributeOfUnknownSize(SondeTest):
    """Values rise from 1,000 to 1,016 along x, and their mean is 1,008.24."""

    def survey(self, given, unit=1):
        values = [unit * (1000 + 4 * (i % 5) + i / 50) for i in range(25)]
        self.write("sites.csv", ["id,x,y", *(f"s{i},{i % 5},{i // 5}" for i in range(25))])
        self.write("real.csv", ["id,t", *(f"s{i},{value}" for i, value in enumerate(values))])
        self.write("log.csv", ["id,t", f"s0,{values[0]}", f"s5,{values[5]}"])
        study = f"""
            scenario = {{kind = "survey", sites = "sites.csv", moves = 4, sensor.attribute = "t"}}
            model = {{kind = "acygp", attribute = {{name = "t", {given}}}}}
            query.of = "mean(t)"
            planner = {{kind = "random"}}
        """
        self.write("study.toml", [study])

    def advice(self, *flags):
        run = self.sonde("plan", "study.toml", "--json", "--branches", 0, *flags)
        return json.loads(run.stdout)

    def test_every_command_refuses_it(self):
        for given in ("'normal'", "'normal', mean = 1000", "'normal', sd = 5", "'count'"):
            self.survey(f"type = {given}")
            for command, *flags in (["run"], ["score", "--route", "s0"], ["plan"]):
                message = self.sonde(command, "study.toml", *flags, status=2).stderr
                self.assertIn("nothing tells the model the size of 't'", message)

    def test_data_give_the_size_only_if_they_vary(self):
        self.survey("type = 'normal'")
        self.advice("--set", "model.data=log.csv")
        self.write("one.csv", ["id,t", "s0,1000"])
        self.sonde("plan", "study.toml", "--set", "model.data=one.csv", status=2)

    def test_a_range_must_rise(self):
        self.survey("type = 'normal', between = [1040, 980]")
        self.assertIn("a low value and a higher", self.sonde("plan", "study.toml", status=2).stderr)

    def test_intervals_hold_the_truth_before_and_after_two_close_readings(self):
        for law in ("normal", "positive"):
            self.survey(f"type = '{law}', between = [980, 1040]")
            for advice in (self.advice(), self.advice("--log", "log.csv")):
                self.assertLess(advice["answer_low"], 1008.24, law)
                self.assertGreater(advice["answer_high"], 1008.24, law)

    def test_data_from_one_corner_leave_room_for_the_rest_of_the_map(self):
        """Fields are drawn here, so the truth owes nothing to Sonde's model."""
        random, fields, held = np.random.default_rng(1), 40, 0
        self.survey("type = 'normal'")
        sites = np.array([(i % 5, i // 5) for i in range(25)])
        for _ in range(fields):
            rows = random.uniform(0, 0.2, (4, 2))
            points = np.vstack([sites, rows])
            near = np.exp(-((points[:, None] - points) ** 2).sum(axis=2) / (2 * 1.2**2))
            field = 1000 + 5 * random.multivariate_normal(np.zeros(29), near, method="eigh")
            data = np.column_stack([rows, field[25:]])
            np.savetxt(self.folder / "data.csv", data, "%f", ",", header="x,y,t", comments="")
            advice = self.advice("--set", "model.data=data.csv")
            held += advice["answer_low"] < field[:25].mean() < advice["answer_high"]
        self.assertGreater(held / fields, 0.9 - 3 * np.sqrt(0.9 * 0.1 / fields))

    def test_readings_far_outside_the_range_overrule_it(self):
        self.survey("type = 'normal', between = [0, 1]")
        advice = self.advice("--log", "log.csv")
        self.assertTrue(advice["answer_low"] < 1008.24 < advice["answer_high"], advice)

    def test_information_is_the_same_in_any_units(self):
        scores = []
        for unit in (1, 1024):
            self.survey(f"type = 'normal', between = {[980 * unit, 1040 * unit]}", unit)
            self.sonde(
                "run", "study.toml", "--trials", 4, "--set=truth.file=real.csv", "--overwrite"
            )
            scores.append(self.tables()["trials"]["score"])
        np.testing.assert_allclose(*scores, atol=0.05)


if __name__ == "__main__":
    unittest.main()
