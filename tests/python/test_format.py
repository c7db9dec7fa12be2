"""Every release reads the results of format 1. Neither the kept file nor its record may change."""

import csv
import gzip
import json
import statistics
import unittest
from pathlib import Path

import h5py
from harness import TABLES, SondeTest

KEPT = Path(__file__).parents[1] / "fixtures" / "format-1"
# Each table's columns as h5py read them, with null for NaN.
RECORD = json.loads((KEPT / "record.json").read_text(encoding="utf-8"))


def rows(table):
    columns = RECORD[table]
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


class FormatOne(SondeTest):
    def setUp(self):
        super().setUp()
        self.file = self.folder / "kept.h5"
        self.file.write_bytes(gzip.decompress((KEPT / "results.h5.gz").read_bytes()))

    def test_every_column_is_exported_as_recorded(self):
        self.sonde("export", "kept.h5")
        for table in TABLES:
            with (self.folder / "kept" / f"{table}.csv").open(encoding="utf-8") as file:
                exported = list(csv.DictReader(file))
            for name, values in RECORD[table].items():
                cells = [row[name] for row in exported]
                if not isinstance(values[0], str):
                    cells = [float(cell) if cell else None for cell in cells]
                self.assertEqual(cells, values, f"{table}/{name}")
        routes = json.loads((self.folder / "kept" / "routes.geojson").read_text(encoding="utf-8"))
        self.assertEqual(routes["features"][0]["geometry"]["coordinates"][0], [10.4, 54.9])

    def test_the_summary_has_the_sweep_the_error_and_the_bound(self):
        summary = json.loads(self.sonde("summary", "kept.h5", "--json").stdout)
        self.assertEqual((summary["seed"], summary["finished_trials"]), (2, 3))
        settings = [case["settings"] for case in summary["cases"]]
        self.assertEqual(settings, [{"scenario.moves": "1"}, {"scenario.moves": "2"}])
        self.assertEqual([planner["errors"] for planner in summary["planners"]], [0, 0, 0, 1])
        for planner in summary["planners"]:
            own = (planner["name"], planner["case"])
            scores = [
                row["score"] for row in rows("trials") if (row["planner"], row["case"]) == own
            ]
            mean = statistics.mean(score for score in scores if score is not None)
            self.assertAlmostEqual(planner["score"]["mean"], mean)
        self.assertAlmostEqual(summary["planners"][0]["risk"]["allowed"], 0.4 * 0.625)

    def test_the_report_has_the_map_and_the_error(self):
        self.sonde("report", "kept.h5")
        page = (self.folder / "kept.html").read_text(encoding="utf-8")
        for text in ("Replay", "Ærø", "0.4 * reward", RECORD["errors"]["cause"][0]):
            self.assertTrue(text in page, text)

    def test_a_later_format_is_refused_and_left_alone(self):
        with h5py.File(self.file, "r+") as file:
            file.attrs["format_version"] = 1000
        before = self.file.read_bytes()
        for words in (
            ("summary", "kept.h5"),
            ("export", "kept.h5"),
            ("report", "kept.h5"),
            ("merge", "kept.h5", "--out", "all.h5"),
            ("run", "study.toml", "--resume", "--out", "kept.h5"),
        ):
            message = self.sonde(*words, status=2).stderr
            self.assertRegex(message, "kept.h5: .*has format 1000.*use a newer Sonde")
        self.assertEqual(self.file.read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
