"""The package's AcyGP against `sonde fit`, and its estimators against closed forms."""

import json
import pickle
import unittest

import numpy as np
import pandas as pd
from harness import SondeTest, interrupt_soon
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import norm
from sklearn.base import clone
from sklearn.metrics import r2_score
from sklearn.model_selection import cross_val_score
from sonde import AcyGP, InputError, estimators


def soil(rows, seed=3):
    random = np.random.default_rng(seed)
    x, y = random.uniform(0, 5, (2, rows))
    zinc = np.sin(x) + np.cos(y) + random.normal(0, 0.3, rows)
    lead = 2 * zinc + random.normal(0, 0.1, rows)
    lead[::4] = np.nan
    return pd.DataFrame({"x": x, "y": y}), pd.DataFrame({"zinc": zinc, "lead": lead})


class AcyGPTest(SondeTest):
    def test_it_gives_the_programs_numbers(self):
        (X, Y), (new, read) = soil(40), soil(5, seed=4)
        read["lead"] = np.nan
        read.loc[2:, "zinc"] = np.nan
        pd.concat([X.join(Y), new]).to_csv(self.folder / "soil.csv", index=False)
        run = self.sonde("fit", "soil.csv", "--inputs", "x,y", "--json", "--save", "model.toml")
        filled = pd.read_csv(self.folder / "soil-filled.csv")
        theirs = filled[["zinc", "lead", "zinc_sd", "lead_sd"]].to_numpy()

        model = AcyGP().fit(X, Y)
        self.assertEqual(model.findings_["edges"], json.loads(run.stdout)["edges"])
        self.assertEqual(model.model_, (self.folder / "model.toml").read_text())
        self.assertEqual([set(edge) for edge in model.edges_], [{"zinc", "lead"}])
        assert_allclose(np.hstack(model.filled()), theirs[:40], rtol=1e-5)
        assert_allclose(np.hstack(model.predict(new, return_std=True)), theirs[40:], rtol=1e-5)

        means, sds = model.predict(new[["y", "x"]], return_std=True, given=read)
        assert_array_equal(means[:2, 0], read["zinc"][:2])
        self.assertTrue(np.all(sds[:2, 1] < theirs[40:42, 3] / 2))

        saved = AcyGP(inputs=["x", "y"], attributes=[*Y], model=self.folder / "model.toml")
        assert_allclose(saved.fit(X.values, Y.values).predict(new.values), theirs[40:, :2], 1e-4)

    def test_accents_may_be_apart(self):
        name, labels = "jordma\u030an", ["gra\u030a", "ro\u0308d"]
        X, Y = {"x": range(12)}, {name: np.repeat(labels, 6)}
        model = AcyGP(types={name: "category"}).fit(X, Y)
        self.assertEqual(list(model.predict({"x": [1.5, 9.5]})[:, 0]), labels)
        self.assertEqual(model.score(X, Y), 1)

    def test_scikit_learn_can_use_it(self):
        X, Y = (frame.to_numpy() for frame in soil(60))
        model = clone(AcyGP(inputs=["x", "y"]).set_params(seed=2))
        self.assertEqual(repr(model), "AcyGP(inputs=['x', 'y'], seed=2)")
        self.assertGreater(cross_val_score(model, X, Y, cv=3, error_score="raise").min(), 0.5)
        predicted = model.fit(X[:40], Y[:40, 0]).predict(X[40:])
        self.assertEqual(predicted.shape, (20,))
        self.assertAlmostEqual(model.score(X[40:], Y[40:, 0]), r2_score(Y[40:, 0], predicted))

    def test_a_pickle_predicts_the_same_without_its_model_file(self):
        (X, Y), (new, _) = soil(40), soil(5, seed=4)
        Y["rock"] = pd.cut(Y["zinc"], 3, labels=["silt", "clay", "sand"])
        Y["gold"] = np.exp(Y["zinc"] + X["x"])
        self.write("model.toml", ["[[edge]]", 'from = "x"', 'to = "gold"'])
        model = AcyGP(model=self.folder / "model.toml").fit(X, Y)
        (self.folder / "model.toml").unlink()
        restored = pickle.loads(pickle.dumps(model.set_params(types={"zinc": "count"})))
        self.assertEqual(restored.findings_, model.findings_)
        for method in (AcyGP.filled, lambda fitted: fitted.predict(new, return_std=True)):
            for ours, theirs in zip(method(restored), method(model), strict=True):
                assert_array_equal(ours, theirs)
        self.assertEqual(repr(pickle.loads(pickle.dumps(AcyGP(seed=2)))), "AcyGP(seed=2)")

    def test_labels_come_back_as_they_were_given(self):
        days = np.datetime64("2024-01-01", "ns") + np.arange(30) * np.timedelta64(1, "D")
        for early, late, types in [("clay", "sand, fine", None), (7, 2, {"y0": "category"})]:
            rock = [early] * 14 + [None] * 2 + [late] * 14
            model = AcyGP(types=types).fit(days, rock)
            self.assertEqual(model.types_, {"y0": "category"})
            self.assertEqual(list(model.predict(days[[1, 28]])), [early, late])
            self.assertEqual(model.score(days[[1, 28]], [early, early]), 0.5)

    def test_times_keep_parts_of_a_second(self):
        times = np.datetime64("2024-01-01", "ns") + np.arange(20) * np.timedelta64(40, "ms")
        wave = np.sin(np.arange(20) / 3)
        self.assertLess(np.abs(AcyGP().fit(times, wave).predict(times) - wave).max(), 0.05)

    def test_mistakes_are_named(self):
        x, y = [0, 1, 2, 3], [1.5, -2, 4, 3]
        for message, attempt in [
            ("not fitted", lambda: AcyGP().predict(x)),
            ("x0 has 4, y0 has 3", lambda: AcyGP().fit(x, y[:3])),
            ("^row 1: X has no value", lambda: AcyGP().fit([0, np.nan], [1, np.nan])),
            ("^row 1: .*above 0", lambda: AcyGP(types={"y0": "positive"}).fit(x, y)),
            ("^row 0: .*'far'", lambda: AcyGP().fit(x, y).predict(["far"])),
            ("^model.kernl: ", lambda: AcyGP(model={"kernl": "rbf"}).fit(x, y)),
            ("^search: .*'tabu'", lambda: AcyGP(search="taboo").fit(x, y)),
            ("no parameter 'sead'", lambda: AcyGP().set_params(sead=1)),
        ]:
            with self.subTest(message), self.assertRaisesRegex(InputError, message):
                attempt()

    def test_ctrl_c_stops_a_fit(self):
        draws = np.random.default_rng(1).lognormal(size=(500, 22))
        interrupt_soon(self)
        with self.assertRaises(KeyboardInterrupt):
            AcyGP(threads=1).fit(draws[:, :2], draws[:, 2:])


class EstimatorsTest(unittest.TestCase):
    def test_they_match_closed_forms(self):
        x, e = np.random.default_rng(1).normal(size=(2, 20_000))
        pairs = np.array([x, e]).T  # Not in C order.
        entropy = norm.entropy()
        # Each has a standard error of about 0.01, or less.
        for estimate, exact in [
            (estimators.ksg_information(pairs, x + e + e[::-1]), np.log(3) / 2),
            (estimators.ross_information(np.where(x > 0, "up", "down"), x), np.log(2)),
            (estimators.entropy_by_spacings(x + 1e9), entropy),
            (estimators.entropy_by_neighbours(pairs), 2 * entropy),
            (estimators.cross_entropy(x / 2, e), entropy - 3 / 8),
            (estimators.mean_density(x) * 2 * np.sqrt(np.pi), 1),
            (estimators.chance_of_likeliest_set(x, 2), 2 * norm.cdf(1) - 1),
        ]:
            self.assertAlmostEqual(estimate, exact, delta=0.04)

    def test_what_they_cannot_estimate_is_refused(self):
        for message, attempt in [
            ("3 and 2", lambda: estimators.ksg_information([1, 2, 3], [1, 2])),
            ("at least 4 draws", lambda: estimators.ksg_information([1, 2], [1, 2])),
            ("finite", lambda: estimators.entropy_by_spacings([1, np.nan])),
            ("at least 4 draws", lambda: estimators.entropy_by_neighbours([1, 2, 3])),
            ("^k: ", lambda: estimators.mean_density(range(9), k=1)),
            ("columns", lambda: estimators.cross_entropy([[1, 2]], [1, 2, 3])),
            ("^length: ", lambda: estimators.chance_of_likeliest_set([1, 2], -1)),
        ]:
            with self.subTest(message), self.assertRaisesRegex(InputError, message):
                attempt()


if __name__ == "__main__":
    unittest.main()
