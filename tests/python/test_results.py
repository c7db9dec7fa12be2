"""Other people's tools read the results, and agree with Sonde about them."""

import csv
import hashlib
import json
import tomllib
import unittest

import h5py
import numpy as np
import xarray as xr
from harness import PLACES, TABLES, SondeTest
from scipy import stats

PROMISED = {
    "trials": "planner case trial score answer true_answer moves ending cpu_seconds regret",
    "moves": "planner case trial step vehicle time from to x y risk cpu_seconds regret",
    "readings": "planner case trial step vehicle time site attribute value",
    "errors": "planner case trial seed cause",
}


class Results(SondeTest):
    def setUp(self):
        super().setUp()
        self.printed = self.sonde("run", "study.toml").stdout

    def frame(self, table, name="study.h5"):
        with xr.open_dataset(self.folder / name, group=table, engine="h5netcdf") as data:
            return data.to_dataframe()

    def test_h5py_finds_described_compressed_columns_of_one_length(self):
        with h5py.File(self.folder / "study.h5") as file:
            for table, columns in PROMISED.items():
                self.assertLessEqual(set(columns.split()), set(file[table]))
                self.assertEqual(len({data.shape for data in file[table].values()}), 1)
                for data in file[table].values():
                    self.assertEqual(data.compression, "gzip")
                    self.assertTrue(data.attrs["units"] and data.attrs["long_name"])
            self.assertEqual(set(file["moves/to"].asstr()[:]), set(PLACES))

    def test_the_file_says_where_it_came_from(self):
        with h5py.File(self.folder / "study.h5") as file:
            about = dict(file.attrs)
        self.assertEqual((about["seed"], about["planned_trials"]), (4, 60))
        self.assertEqual(f"sonde {about['sonde_version']}\n", self.sonde("--version").stdout)
        self.assertEqual(tomllib.loads(about["study"])["scenario"]["start"], "Ærø")
        self.assertEqual(list(about["sweep_values"]), ["2", "5"])
        self.assertEqual(len(about["input_names"]), 3)
        for name, digest in zip(about["input_names"], about["input_sha256"], strict=True):
            self.assertEqual(hashlib.sha256((self.folder / name).read_bytes()).hexdigest(), digest)

    def test_xarray_reads_text_as_text_and_routes_that_join_up(self):
        self.assertEqual(len(self.frame("errors")), 0)
        self.assertEqual(set(self.frame("readings").attribute), {"blocked"})
        moves = self.frame("moves")
        self.assertEqual(list(zip(moves.x, moves.y, strict=True)), [PLACES[to] for to in moves.to])
        for (_, case, _), route in moves.groupby(["planner", "case", "trial"]):
            self.assertEqual(list(route.step), [[1, 2], [1, 2, 3, 4, 5]][case])
            self.assertEqual(list(route["from"]), ["Ærø", *route.to[:-1]])

    def test_answers_are_text_when_they_are_labels(self):
        question = 'query.of=best_road_to_clear("Ærø")'
        self.sonde("run", "study.toml", "--out", "labels.h5", "--set", question)
        self.assertLessEqual({"p", "r"}, set(self.frame("trials", "labels.h5").true_answer))
        self.assertEqual(set(self.frame("trials").true_answer), {0, 1})

    def test_the_summary_agrees_with_scipy(self):
        self.assertEqual(self.sonde("summary", "study.h5").stdout, self.printed)
        summary = json.loads(self.sonde("summary", "study.h5", "--json").stdout)
        scores = self.frame("trials").set_index(["planner", "case", "trial"]).sort_index().score
        self.assertEqual((len(summary["planners"]), len(summary["pairs"])), (4, 2))
        for planner in summary["planners"]:
            values = scores[planner["name"], planner["case"]]
            exact = stats.binomtest(int(values.sum()), len(values)).proportion_ci()
            np.testing.assert_allclose(
                [planner["score"][key] for key in ("mean", "se", "low", "high")],
                [values.mean(), stats.sem(values), exact.low, exact.high],
            )

    def test_the_file_gives_the_range_of_each_case_s_score(self):
        sweep = 'sweep.query.objective=["value", "probability", "information"]'
        self.sonde("run", "study.toml", "--overwrite", "--set", "scenario.moves=2", "--set", sweep)
        with h5py.File(self.folder / "study.h5") as file:
            self.assertEqual(list(file.attrs["score_least"]), [0, 0, 0])
            self.assertEqual(list(file.attrs["score_most"]), [1, 1, np.inf])

    def test_csv_holds_the_same_values_with_formulas_disarmed(self):
        self.sonde("export", "study.h5", "--out", "out")
        for table in TABLES:
            frame = self.frame(table)
            with open(self.folder / "out" / f"{table}.csv", encoding="utf-8", newline="") as file:
                header, *rows = csv.reader(file)
            self.assertEqual(header, list(frame.columns))
            for index, column in enumerate(header):
                fields = [row[index] for row in rows]
                if frame[column].dtype == object:
                    safe = ["'" + text if text[0] == "=" else text for text in frame[column]]
                    self.assertEqual(fields, safe)
                else:
                    numbers = [float(field or "nan") for field in fields]
                    np.testing.assert_array_equal(numbers, frame[column])

    def test_geojson_has_each_route_from_its_start(self):
        self.sonde("export", "study.h5")
        features = json.loads((self.folder / "study/routes.geojson").read_bytes())["features"]
        routes = self.frame("moves").groupby(["planner", "case", "trial"])
        self.assertEqual(len(features), len(routes))
        for feature in features:
            about = feature["properties"]
            route = routes.get_group((about["planner"], about["case"], about["trial"]))
            points = [list(PLACES[place]) for place in ["Ærø", *route.to]]
            self.assertEqual(feature["geometry"], {"type": "LineString", "coordinates": points})

    def test_a_foreign_hdf5_file_is_refused_and_kept(self):
        with h5py.File(self.folder / "other.h5", "w") as file:
            file["mine"] = [1, 2, 3]
        before = (self.folder / "other.h5").read_bytes()
        for words in (["summary"], ["export"], ["run", "study.toml", "--resume", "--out"]):
            self.assertIn("Sonde did not write", self.sonde(*words, "other.h5", status=2).stderr)
        self.sonde("run", "study.toml", "--overwrite", "--out", "other.h5", status=2)
        self.assertEqual((self.folder / "other.h5").read_bytes(), before)

    def test_results_never_replace_the_study_or_an_input(self):
        for name in ("study.toml", "nodes.csv"):
            before = (self.folder / name).read_bytes()
            run = self.sonde("run", "study.toml", "--overwrite", "--out", name, status=2)
            self.assertIn("never replaced", run.stderr)
            self.assertEqual((self.folder / name).read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
