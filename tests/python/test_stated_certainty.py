"""What Sonde says of its own certainty is set against how often it is right."""

import json
import unittest

import numpy as np
from harness import SondeTest


def smooth_field(places, length, random):
    squares = ((places[:, None] - places) ** 2).sum(axis=2)
    covariance = np.exp(-squares / (2 * length**2)) + 1e-9 * np.eye(len(places))
    return np.linalg.cholesky(covariance) @ random.normal(size=len(places))


class SmallTables(SondeTest):
    def fill(self, places, values, gaps):
        names = "abcdef"[: values.shape[1]]
        cells = np.hstack([places.astype(str), np.where(gaps, "", values.astype(str))])
        self.write("t.csv", [",".join(["x", "y", *names]), *map(",".join, cells)])
        self.sonde("fit", "t.csv", "--inputs", "x,y", "--threads", 1, "--overwrite")
        filled = np.genfromtxt(self.folder / "t-filled.csv", delimiter=",", names=True)
        return lambda suffix: np.column_stack([filled[name + suffix] for name in names])[gaps]

    def assert_mean_within(self, by_table, least, most):
        margin = 2 * np.std(by_table, ddof=1) / np.sqrt(len(by_table))
        self.assertGreater(np.mean(by_table), least - margin)
        self.assertLess(np.mean(by_table), most + margin)

    def test_intervals_hold_nine_numbers_in_ten(self):
        random = np.random.default_rng(1)
        held = []
        for _ in range(80):
            places = random.uniform(size=(18, 2))
            own = [smooth_field(places, length, random) for length in (0.15, 0.3, 0.5, 0.2)]
            values = np.cumsum(np.column_stack(own) + random.normal(0, 0.5, (18, 4)), axis=1)
            gaps = random.uniform(size=values.shape) < 0.2
            filled = self.fill(places, values, gaps)
            held.append(np.mean(abs(filled("") - values[gaps]) < 1.645 * filled("_sd")))
        # A conformal interval from n errors holds at most 1 / (n + 1) more often than it says.
        self.assert_mean_within(held, 0.9, 0.9 + 1 / 15)

    def test_chances_of_weakly_related_labels_are_within_five_points(self):
        random = np.random.default_rng(1)
        excess = []
        for _ in range(30):
            places = random.uniform(size=(24, 2))
            shared = 1.5 * smooth_field(places, 0.1, random)[:, None]
            values = (shared + random.logistic(size=(24, 5)) > 0).astype(int)
            gaps = random.uniform(size=values.shape) < 0.3
            filled = self.fill(places, values, gaps)
            stated = np.maximum(filled("_chance"), 1 - filled("_chance"))
            excess.append(np.mean((filled("") == values[gaps]) - stated))
        self.assert_mean_within(excess, -0.05, 0.05)


class Missions(SondeTest):
    def test_intervals_hold_for_a_vehicle_that_wanders_and_strays(self):
        scenario = 'scenario = {kind = "harbor", moves = 8, step = 100, walk = 0.6}'
        self.write("study.toml", [scenario, 'planner = {kind = "random"}', "risk.bound = 0.02"])
        self.sonde("run", "study.toml", "--trials", 1000)
        (planner,) = json.loads(self.sonde("summary", "study.h5", "--json").stdout)["planners"]
        held = planner["calibration"]["intervals"]["observed"]["mean"]
        self.assertAlmostEqual(held, 0.9, delta=3 * np.sqrt(0.9 * 0.1 / 1000))

    def information_about(self, unit, given="", status=0):
        depths = unit * np.random.default_rng(1).normal(2, 0.3, 12)
        self.write("sites.csv", ["id,x,y", *(f"s{i},{i % 4},{i // 4}" for i in range(12))])
        self.write("real.csv", ["id,d", *(f"s{i},{depth}" for i, depth in enumerate(depths))])
        study = f"""
            scenario = {{kind = "survey", sites = "sites.csv", moves = 4, sensor.attribute = "d"}}
            model = {{kind = "acygp", attribute = {{name = "d", type = "normal"{given}}}}}
            truth.file = "real.csv"
            query = {{of = "mean(d)", objective = "information"}}
            planner = {{kind = "random"}}
        """
        self.write("study.toml", [study])
        return self.sonde("run", "study.toml", "--trials", 8, "--overwrite", status=status)

    def test_information_from_a_prior_of_no_size_is_refused(self):
        self.assertIn("a rough 'mean' and 'sd'", self.information_about(1000, status=2).stderr)

    def test_information_from_a_rough_size_is_the_same_in_any_units(self):
        scores = []
        for unit in (1, 1000):
            self.information_about(unit, f", mean = {2.5 * unit}, sd = {0.5 * unit}")
            scores.append(self.tables()["trials"]["score"])
        np.testing.assert_allclose(*scores, atol=0.05)


if __name__ == "__main__":
    unittest.main()
