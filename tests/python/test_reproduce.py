"""`sonde reproduce`: its list of the sources' results, and every experiment at its smallest."""

import json
import re
import unittest

import numpy as np
from harness import SondeTest

# The last number of each chapter's figures and tables, from the thesis's captions.
LAST = {"Figure": {1: 3, 2: 1, 3: 9, 4: 6, 5: 11, 6: 5}, "Table": {2: 1, 3: 3, 5: 6, 6: 4}}


def numbers_in(text):
    """Of "Figures 1-1 to 1-3 and 2-1", say."""
    found = []
    for chapter, first, last in re.findall(r"(\d)[-.](\d+)(?: to \d[-.](\d+))?", text):
        found += [(int(chapter), number) for number in range(int(first), int(last or first) + 1)]
    return found


class Reproduce(SondeTest):
    def listed(self, *words):
        return json.loads(self.sonde("reproduce", "--list", "--json", *words).stdout)

    def make_up_data(self):
        """Files of the right shape, as small as the experiments allow."""
        random = np.random.default_rng(1)

        def write(path, lines):
            (self.folder / path).parent.mkdir(exist_ok=True)
            self.write(path, lines)

        def table(path, rows, inputs, attributes):
            at = np.linspace(0, 5, rows)[:, None] ** np.arange(1, len(inputs) + 1) % 5.1
            values = 25 + np.sin(at[:, :1]) + random.normal(size=(rows, len(attributes)))
            cells = [",".join(f"{cell:.4f}" for cell in row) for row in np.c_[at, values]]
            write(path, [",".join(inputs + attributes), *cells])

        table("jura/jura.csv", 359, ["x_km", "y_km"], ["Ni", "Zn", "Cd"])
        rates = ["XAU", "XAG", "EUR", "CHF", "NZD", "CAD", "HKD", "AUD"]
        table("exchange/exchange2007.csv", 251, ["day_of_year"], rates)
        water = ["temperature", "pH", "conductivity", "salinity", "oxygen", "turbidity"]
        table("andromeda/andromeda54.csv", 54, ["day"], water)
        for name, size in (
            ("cora", 401),
            ("citeseer", 60),
            ("dblp", 60),
            ("populated_places", 1001),
        ):
            labels = [f"{node},{'target' if node % 20 < 9 else 'other'}" for node in range(size)]
            write(f"{name}/nodes.csv", ["id,label", *labels])
            edges = [f"{node},{random.integers(node)}" for node in range(1, size)]
            write(f"{name}/edges.csv", ["source,target", *edges])

    def test_every_table_and_figure_of_the_thesis_is_a_result_or_an_illustration(self):
        text = self.sonde("reproduce", "--list").stdout
        figures, tables = re.search(r"The rest illustrate.*: (.*)(Tables.*)", text).groups()
        items = [row["item"] for row in self.listed()["exhibits"]]
        for kind, illustrations in (("Figure", figures), ("Table", tables)):
            results = set(numbers_in(" ".join(item for item in items if item.startswith(kind))))
            every = [(part, n + 1) for part, last in LAST[kind].items() for n in range(last)]
            self.assertEqual(sorted([*results, *numbers_in(illustrations)]), every)
        self.assertEqual([item for item in items if f"  {item}: " not in text], [])
        self.assertFalse((self.folder / "reproduction.html").exists())

    def test_what_is_missing_has_a_row_and_a_reason(self):
        listed = self.listed()
        missing = [row for row in listed["exhibits"] if row["status"] == "missing"]
        self.assertEqual([row for row in missing if not row["note"]], [])
        jura = next(row for row in listed["results"] if "Table 5.3" in row["quantity"])
        self.assertEqual(
            (jura["experiment"], jura["data"], jura["ours"]), ("jura", "missing", None)
        )
        self.assertRegex(jura["note"], "jura/jura.csv.*docs/data.md")
        for row in missing:
            self.assertTrue(any(row["item"] in one["quantity"] for one in listed["results"]), row)

    def test_the_coauthor_graph_is_a_substitute_only_without_its_files(self):
        self.make_up_data()
        for words, status in (((), "drawn on a substitute"), (("--data", "."), "drawn")):
            rows = self.listed("coauthor-surveying", *words)["exhibits"]
            self.assertEqual([row["status"] for row in rows], [status])

    def test_every_experiment_runs_and_draws_what_the_list_says(self):
        self.make_up_data()
        run = self.sonde("reproduce", "--quick", "--json", "--data", ".", "--threads", 1)
        found = json.loads(run.stdout)
        names = re.findall(r"Running (\S+) \(\d+ of \d+\)", run.stderr)
        self.assertEqual({row["experiment"] for row in found["results"] if row["ours"]}, set(names))
        self.assertEqual([row for row in found["results"] if row.get("errors")], [])
        page = (self.folder / "reproduction.html").read_text(encoding="utf-8")
        for row in found["exhibits"]:
            self.assertEqual(row["status"] == "missing", row["experiment"] is None, row)
            if row["experiment"]:
                self.assertEqual(page.count(f'id="figure-{row["figure"]}"'), 1, row)
                self.assertTrue(f'href="#figure-{row["figure"]}"' in page, row)

    def test_the_references_figures_are_not_called_published(self):
        run = self.sonde("reproduce", "synthetic", "conjugate-covariance", "--quick")
        self.assertEqual(re.findall(r"(\w+) +Ours", run.stdout), ["Published", "Reference"])
        page = (self.folder / "reproduction.html").read_text("utf-8")
        counted = re.findall(r"Of (\d+) comparisons with (published|a reference)", page)
        self.assertEqual(counted, [("1", "published"), ("9", "a reference")])

    def test_a_failure_loses_no_other_experiment(self):
        (self.folder / "jura").mkdir()
        self.write("jura/jura.csv", ["x_km,y_km,Ni,Zn,Cd", "1,2,3,4,5"])
        run = self.sonde("reproduce", "jura", "synthetic", "--json", "--data", ".", status=2)
        self.assertRegex(run.stderr, "jura: It failed: .*jura.csv: it has 1 rows")
        statuses = {row["item"]: row["status"] for row in json.loads(run.stdout)["exhibits"]}
        self.assertEqual((statuses["Table 5.3"], statuses["Table 5.2"]), ("missing", "drawn"))
        self.assertIn("figure-synthetic-y3", (self.folder / "reproduction.html").read_text("utf-8"))

    def test_earlier_results_and_their_page_are_kept(self):
        self.sonde("reproduce", "bandit-grid", "--quick", "--out", "out")
        page = (self.folder / "out/reproduction.html").read_bytes()
        run = self.sonde("reproduce", "synthetic", "bandit-grid", "--out", "out", status=2)
        self.assertIn("--resume", run.stderr)
        self.sonde("reproduce", "bandit-grid", "--out", "out", "--resume", "--seed", 9, status=2)
        self.assertEqual((self.folder / "out/reproduction.html").read_bytes(), page)


if __name__ == "__main__":
    unittest.main()
