"""The report works offline in a browser, and draws what the summary says."""

import json
import re
import unittest

import h5py
from browser import BrowserTest
from harness import STUDY
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

SVG = "{http://www.w3.org/2000/svg}"
ODD_NAMES = [
    "</script>",
    "=1+1",
    "<img src=x onerror=alert(1)>",
    "a.b\\c \"d\" 'e'",
    "<!--<script>",
    "constructor",
    "__proto__",
    "&amp; ${x} {0}",
]
QUERY = """of = 'escape_confirmed("Ærø")'"""


class Report(BrowserTest):
    def report(self, names=("a", "b"), sweep="", query=QUERY, trials=60, width=1100):
        common = STUDY.split("[[planner]]")[0].replace(QUERY, query)
        planners = (f'[[planner]]\nkind = "random"\nname = {json.dumps(name)}' for name in names)
        self.write("study.toml", [common, *planners, "[sweep]", sweep])
        self.sonde("run", "study.toml", "--trials", trials, "--overwrite")
        self.show(width)

    def show(self, width=1100):
        self.assertEqual(self.sonde("report", "study.h5").stdout, "study.html\n")
        self.open("study.html", width)

    def figures(self):
        return [figure.get_attribute("data-name") for figure in self.find("figure")]

    def marks(self, figure, selector="path"):
        return self.find(f"figure[data-name={figure}] .role-mark {selector}")

    def test_every_figure_draws_and_saves_as_svg(self):
        query = 'of = "count(blocked) > 1"\nobjective = "probability"\ntop = 1\nuntil = 0.8'
        sweep = '"scenario.moves" = [2, 5]\n"scenario.start" = ["Ærø", "d"]'
        self.report(sweep=sweep, query=query)
        expected = {"scores", "differences", "progress", "cpu", "lengths", "calibration"}
        self.assertLessEqual(expected | {"sweep-1", "sweep-2"}, set(self.figures()))
        for name in self.figures():
            svg = self.save(name)
            self.assertEqual(svg.tag, SVG + "svg")
            groups = [g for g in svg.iter(SVG + "g") if "role-mark" in g.get("class", "")]
            self.assertGreater(sum(map(len, groups)), 0, name)

    def test_scores_are_drawn_where_the_summary_puts_them(self):
        self.report(names="abc", sweep='"scenario.moves" = [3]')
        summary = json.loads(self.sonde("summary", "study.h5", "--json").stdout)
        axis = self.find("figure[data-name=scores] .role-axis-label")[0]
        (x0, at0), *_, (x1, at1) = (
            (float(tick.text), x_of(tick)) for tick in axis.find_elements("css selector", "text")
        )
        symbols = self.marks("scores")
        self.assertEqual(len(symbols), 3)
        for planner, symbol in zip(summary["planners"], symbols, strict=True):
            place = at0 + (planner["score"]["mean"] - x0) * (at1 - at0) / (x1 - x0)
            self.assertAlmostEqual(x_of(symbol), place, delta=1)

    def test_an_axis_has_every_round_tick_and_ignores_a_band_that_flares(self):
        self.report(names=["only"], trials=1)
        points = [[0, 1, 1e-6, 1e6], *([x, 1, 0.1, 10] for x in range(1, 30))]
        series = {"name": "only", "line": True, "band": True, "points": points}
        chart = {
            "x": {"title": "x", "categories": []},
            "y": {"title": "y", "logarithmic": True},
            "panels": [{"series": [series]}],
        }
        script = """const root = element("figure", { id: "made" }, element("figcaption"));
            document.body.append(root);
            drawChart(new Figure(root), arguments[0]);"""
        self.browser.execute_script(script, chart)
        self.wait_until_drawn()
        ticks = self.texts("#made [aria-label^=Y-axis] .role-axis-label text")
        self.assertEqual(ticks, ["0.1", "0.2", "0.5", "1", "2", "5", "10"])

    def test_a_sweep_with_misses_also_shows_how_many_got_there(self):
        self.report(sweep='"scenario.moves" = [1, 3]', query=QUERY + "\nuntil = 1")
        self.assertIn("missed the threshold", self.texts(".lead")[0])
        self.assertIn("reached-1", self.figures())
        self.assertIn("Lower is better", self.texts("[data-name=differences] figcaption")[0])

    def test_odd_names_stay_text(self):
        self.report(names=ODD_NAMES)
        self.assertEqual(self.find("img"), [])
        self.assertEqual(self.texts("#section-1 td.text"), ODD_NAMES)
        for figure in ("scores", "progress"):
            saved = {"".join(text.itertext()) for text in self.save(figure).iter(SVG + "text")}
            self.assertLessEqual(set(ODD_NAMES), saved)

    def test_many_planners_each_keep_their_own_look_on_a_narrow_screen(self):
        self.report(names=[f"planner {n} with " + "long" * 12 for n in range(12)], width=400)

        def looks(figure):
            # The letters of a path tell its shape, and the signs of its numbers which way up it is.
            return [
                (mark.get_attribute("fill"), re.sub(r"[\d.]", "", mark.get_attribute("d")))
                for mark in self.marks(figure)
            ]

        self.assertEqual(len(set(looks("scores"))), 12)
        self.assertEqual(looks("cpu"), looks("scores"))
        self.assertLessEqual(self.browser.execute_script("return document.body.scrollWidth"), 400)

    def test_a_window_with_no_room_draws_without_errors(self):
        self.report(trials=3, width=20)
        self.assertIn("Truth", self.texts("figure[data-name=replay] text"))

    def test_one_menu_turns_every_figure_to_a_case(self):
        self.report(sweep=f'"scenario.moves" = {list(range(1, 101))}', trials=2)
        Select(self.find("figure[data-name=scores] select")[0]).select_by_index(6)
        self.wait_until_drawn()
        for figure in ("scores", "differences", "progress"):
            self.assertIn("scenario.moves = 7", self.texts(f"figure[data-name={figure}] text"))

    def test_one_trial_of_one_planner_has_nothing_to_compare(self):
        self.report(names=["only"], trials=1)
        self.assertIn("Scores", self.texts("h2"))
        self.assertFalse({"Paired differences", "Sweeps", "Errors"} & set(self.texts("h2")))
        self.assertNotRegex(self.find("main")[0].text, r"(?i)\b(nan|null|undefined)\b")

    def test_an_unfinished_run_says_so(self):
        self.report(trials=5)
        with h5py.File(self.folder / "study.h5", "r+") as file:
            file.attrs.modify("planned_trials", 9)
        self.show()
        self.assertIn("unfinished", self.texts(".lead")[0])
        self.assertIn("5 of 9", self.texts("td"))

    def test_a_run_in_which_every_trial_failed_shows_why(self):
        self.write("truth.csv", ["id,blocked", "p,1", "q,1", "r,1", "s,1"])
        self.write("worlds.csv", ["p,q,r,s", "0,0,0,0", "0,0,0,1"])
        self.report(query=QUERY + '\n[truth]\nfile = "truth.csv"', trials=3)
        self.assertIn("Errors", self.texts("h2"))
        self.assertEqual(self.texts("td").count("3 of 3"), 2)

    def test_only_a_report_is_replaced(self):
        self.report()
        self.show()
        self.write("mine.html", ["<!doctype html>", "<p>Mine</p>"])
        for name in ("mine.html", "study.h5", "study.toml"):
            before = (self.folder / name).read_bytes()
            for words in (("report", "study.h5", "--out"), ("reproduce", "--report")):
                self.assertIn("never replaced", self.sonde(*words, name, status=2).stderr)
            self.assertEqual((self.folder / name).read_bytes(), before)

    def test_a_reproduction_sets_published_figures_beside_ours(self):
        run = self.sonde("reproduce", "fire-escape", "--trials", 3)
        self.assertTrue(run.stdout.endswith("/reproduction.html\n"))
        self.open("reproduction.html")
        self.assertIn("0.500 ± 0.090", self.texts("td"))
        self.assertIn("Data: rebuilt", self.texts("section p")[0])
        self.assertEqual(len(self.marks("fire-escape-published-1", "path[fill=white]")), 3)

    def test_a_reproduction_replays_a_trial_of_each_experiment(self):
        self.sonde("reproduce", "fire-escape", "fire-response", "--trials", 2)
        self.open("reproduction.html")
        for name in ("fire-escape", "fire-response"):
            self.assertIn(f"{name}-visits", self.figures())
            self.find(f"[data-name={name}-replay] input")[0].send_keys(Keys.HOME)
            self.wait_until_drawn()
            self.assertRegex(self.texts(f"[data-name={name}-replay] output")[0], "^0 of")
            shown = set(self.texts(f"[data-name={name}-replay] text"))
            self.assertLessEqual({"Truth", "qdas", "info-max"}, shown)


def x_of(element):
    return float(re.match(r"translate\(([^,]+),", element.get_attribute("transform"))[1])


if __name__ == "__main__":
    unittest.main()
