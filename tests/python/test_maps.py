"""The maps and replays in a results file, and the report's figures of them."""

import itertools
import json
import unittest

import h5py
import numpy as np
import xarray as xr
from browser import BrowserTest
from harness import PLACES
from selenium.webdriver import ActionChains
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select

REPLAY = "figure[data-name=replay]"
SURVEY = """
trials = 4
planner = [{kind = "random"}, {kind = "route", route = ["a", "b"]}, {kind = "greedy"}]
query = {of = "mean(heat)"}
truth = {file = "sites.csv"}
[model]
kind = "acygp"
attribute = [{name = "heat", type = "normal", mean = 0, sd = 2, length = 9000}]
[scenario]
kind = "survey"
sites = "sites.csv"
moves = 2
sensor = [{attribute = "heat"}]
"""
# Across the antimeridian, and as wide as it is high.
SITES = ["id,lon,lat,heat", "a,179.9,59.95,1.5", "b,-179.9,59.95,", "c,180,60.05,-2"]


def append(table, **columns):
    first = len(table["row"])
    count = max(np.size(values) for values in columns.values())
    for name, data in table.items():
        data.resize((first + count,))
        data[first:] = columns.get(name, b"" if data.dtype.kind in "SO" else 0)


class Maps(BrowserTest):
    def frame(self, group):
        with xr.open_dataset(self.folder / "study.h5", group=group, engine="h5netcdf") as data:
            return data.to_dataframe()

    def report(self, width=1100):
        self.sonde("report", "study.h5")
        self.open("study.html", width)

    def data(self, figure):
        return json.loads(self.texts(f"figure[data-name={figure}] script")[0])

    def paths(self):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.outerHTML)"
        return self.browser.execute_script(script, f"{REPLAY} .mark-symbol path")

    def test_xarray_reads_the_roads_of_the_map(self):
        self.sonde("run", "study.toml")
        self.assertEqual(list(self.frame("maps/cases")["map"]), [0, 0])
        road = self.frame("maps/sites").set_index("site").loc["r"]
        self.assertEqual(self.frame("maps/layers").kind[road.layer], "lines")
        ends = self.frame("maps/vertices").set_index(["layer", "shape"]).sort_index()
        ends = ends.loc[(road.layer, road["item"])]
        self.assertEqual(list(zip(ends.x, ends.y, strict=True)), [PLACES["=b"], PLACES["d"]])

    def test_a_belief_about_independent_roads_is_the_truth_once_read_and_else_even(self):
        self.sonde("run", "study.toml")
        replays, readings = self.frame("replays"), self.frame("readings")
        self.assertEqual(len(replays), 3 * 2 * (3 + 6) * 4)
        keys = ["planner", "case", "trial", "site"]
        first_read = readings.groupby(keys).step.min().rename("read")
        replays = replays.join(first_read, on=keys)
        known = replays.step >= replays.read
        np.testing.assert_array_equal(replays["mean"], np.where(known, replays.truth, 0.5))

    def test_the_shares_are_those_of_the_moves(self):
        self.sonde("run", "study.toml")
        self.report()
        moves = self.frame("moves").query("planner == 'random' and case == 1")
        moves["leg"] = [frozenset(ends) for ends in zip(moves["from"], moves.to, strict=True)]
        panel = self.data("visits")["panels"][2]
        for key, column in (("legs", "leg"), ("places", "to")):
            counts = moves.groupby(column, sort=False).trial.nunique()
            self.assertEqual([entry[-1] for entry in panel[key]], sorted(counts))

    def test_the_slider_steps_through_a_trial(self):
        self.sonde("run", "study.toml")
        for width in (1100, 360):
            self.report(width)
            Select(self.find(f"{REPLAY} select")[0]).select_by_index(1)
            seen = []
            for step, key in enumerate([Keys.HOME, *[Keys.RIGHT] * 5]):
                self.find(f"{REPLAY} input")[0].send_keys(key)
                self.wait_until_drawn()
                self.assertEqual(self.texts(f"{REPLAY} output"), [f"{step} of 5"])
                seen.append(self.paths())
            for before, after in itertools.pairwise(seen):
                self.assertNotEqual(before, after)
        score = self.frame("trials").score[3]
        saved = list(self.save("replay").itertext())
        self.assertIn(f"score {score:.2f} after 5 moves", saved[saved.index("=1+1") :])

    def test_real_data_in_lon_lat_keeps_its_gaps_and_its_aspect(self):
        self.write("sites.csv", SITES)
        self.write("study.toml", [SURVEY])
        self.sonde("run", "study.toml")
        last = self.frame("replays").query("planner == 'route' and trial == 0 and step == 2")
        np.testing.assert_array_equal(last.truth, [1.5, np.nan, -2])
        self.assertEqual(list(last.sd > 0), [False, True, True])
        self.report()
        drawn = self.data("replay")["maps"][0]
        self.assertAlmostEqual(drawn["width"] / drawn["height"], 1, places=3)
        Select(self.find(f"{REPLAY} select")[1]).select_by_visible_text("heat, standard deviation")
        self.wait_until_drawn()
        keys = {"no data", "lost reading", "standard deviation of heat"}
        self.assertLessEqual(keys, set(self.texts(f"{REPLAY} text")))

    def test_rasters_and_polygons_are_drawn_from_the_file_alone_and_can_be_magnified(self):
        self.sonde("run", "study.toml")
        with h5py.File(self.folder / "study.h5", "a") as file:
            maps = file["maps"]
            grid = {"columns": 10, "corner_x": -5, "step_x": 1, "step_y": 1}
            append(maps["layers"], layer=3, name="depth", kind="raster", **grid)
            append(maps["cells"], layer=3, value=[np.nan, *range(99)])
            append(maps["layers"], layer=4, name="</script>", kind="polygons")
            append(maps["shapes"], layer=4)
            x, y = [-4, 4, 4, -4, -1, 1, 1, -1], [1, 1, 9, 9, 4, 4, 6, 6]
            append(maps["vertices"], layer=4, part=[0] * 4 + [1] * 4, x=x, y=y)
        self.report()
        self.assertLessEqual({"depth", "</script>"}, set(self.texts(f"{REPLAY} text")))
        filled = """
            const land = document.querySelector(`${arguments[0]} path[fill="#ddd6c7"]`);
            const {x, y, width, height} = land.getBBox();
            const points = [0.1, 0.5].map(at => new DOMPoint(x + at * width, y + height / 2));
            return points.map(point => land.isPointInFill(point));
        """
        self.assertEqual(self.browser.execute_script(filled, REPLAY), [True, False])

        seen = [self.paths()]
        Select(self.find(f"{REPLAY} select")[1]).select_by_index(2)
        self.wait_until_drawn()
        seen.append(self.paths())
        aside = ActionChains(self.browser)
        aside.move_to_element_with_offset(self.find(f"{REPLAY} svg")[0], 60, -60).click().perform()
        self.wait_until_drawn()
        self.assertEqual(len({tuple(paths) for paths in [*seen, self.paths()]}), 3)

    def test_labels_of_crowded_sites_do_not_overlap(self):
        crowd = [f"site{n},{179.9 + n / 500},59.95,0" for n in range(1, 9)]
        self.write("sites.csv", [*SITES, *crowd])
        self.write("study.toml", [SURVEY])
        self.sonde("run", "study.toml")
        self.report()
        script = """return [...document.querySelectorAll("figure[data-name=visits] text")]
            .filter(e => /^(site.|[abc])$/.test(e.textContent))
            .map(e => e.getBoundingClientRect()).map(r => [r.left, r.right, r.top, r.bottom])"""
        boxes = set(map(tuple, self.browser.execute_script(script)))  # A halo has its text's box.
        self.assertGreaterEqual(len(boxes), 3 * 3)
        for a, b in itertools.combinations(boxes, 2):
            self.assertFalse(a[0] < b[1] and b[0] < a[1] and a[2] < b[3] and b[2] < a[3])

    def report_on(self, scenario, *settings):
        self.write("study.toml", ["trials = 4", f"scenario = {{{scenario}}}", *settings])
        self.sonde("run", "study.toml")
        self.report()

    def test_the_harbor_has_units_and_shows_every_reading(self):
        self.report_on('kind = "harbor", moves = 4', 'planner = [{kind = "random"}]')
        self.assertLessEqual({"temperature (°C)", "100 m"}, set(self.texts(f"{REPLAY} text")))
        mission = self.data("replay")["trials"][0]["missions"][0]
        self.assertEqual(len(mission["readings"]), len(self.frame("readings").query("trial == 0")))

    def test_sensed_regions_are_outlined_and_bands_of_shares_stay_within_one(self):
        planners = 'planner = [{kind = "region-index"}, {kind = "compressive"}]'
        field = 'kind = "sources", width = 8, height = 8, sources = 3, strength = 4, moves = 25'
        self.report_on(field, planners)
        regions, aimed = self.data("replay")["trials"][0]["missions"]
        self.assertEqual(aimed["readings"], [])
        ids = self.frame("readings").query("trial == 0 and planner == 'region-index'").site
        self.assertIn("-", "".join(ids))
        for name, (_, _, _, *points) in zip(ids, regions["readings"], strict=True):
            columns, rows = ([int(end) for end in side.split("-")] for side in name.split(":"))
            corners = np.array([[columns[0], 8 - rows[0]], [columns[-1] + 1, 7 - rows[-1]]]) * 1250
            np.testing.assert_array_equal(points, corners if "-" in name else [corners.mean(0)])
        self.assertIn("region read before", self.texts(f"{REPLAY} text"))

        points = [p for one in self.data("recall")["panels"][0]["series"] for p in one["points"]]
        ends = [end for point in points for end in point[2:] if end is not None]
        for planner in json.loads(self.sonde("summary", "study.h5", "--json").stdout)["planners"]:
            ends += [planner["gauges"]["recall"][end] for end in ("low", "high")]
        self.assertTrue(0 <= min(ends) < max(ends) <= 1, ends)

    def test_a_long_route_keeps_only_its_latest_arrows(self):
        planners = 'planner = [{kind = "random"}, {kind = "random", name = "other"}]'
        self.report_on('kind = "fire-roads", moves = 30', planners)
        self.assertIn("earlier route", self.texts(f"{REPLAY} text"))
        curves = self.find(f"{REPLAY} path[stroke='#1c2128'][stroke-width='1.2']")
        self.assertEqual(len(curves), 2 * 5 + 1)  # The key has one.

    def test_the_names_of_junctions_are_off_the_roads(self):
        self.report_on('kind = "fire-roads", moves = 1', 'planner = [{kind = "random"}]')
        script = """
            const all = query => [...document.querySelectorAll(`[data-name=visits] ${query}`)];
            const pointsIn = ({x, y, width, height}) => Array.from({length: 100}, (_, n) =>
                new DOMPoint(x + width * (n % 5) / 4, y + height * Math.floor(n / 5) / 19));
            const onRoad = point => all('path[stroke="#b9c0c8"]').some(road =>
                road.isPointInStroke(point.matrixTransform(road.getScreenCTM().inverse())));
            return all("text").filter(e => /^[A-Q]$/.test(e.textContent))
                .map(e => [e.textContent, pointsIn(e.getBoundingClientRect()).some(onRoad)]);
        """
        on_a_road = dict(self.browser.execute_script(script))
        self.assertEqual(on_a_road, dict.fromkeys("ABCDEFGHIJKLMNOPQ", False))

    def test_sites_with_no_position_have_no_maps(self):
        self.write("sites.csv", ["id", "p", "q", "r", "s"])
        scenario = 'scenario={kind = "survey", sites = "sites.csv", sensor = [{attribute = "a"}]}'
        self.sonde("run", "study.toml", "--set", scenario, "--set", "query.of=count(a)")
        self.report()
        self.assertEqual(self.find(f"{REPLAY}, figure[data-name=visits]"), [])


if __name__ == "__main__":
    unittest.main()
