"""`sonde plan --batch` against brute force, and its waypoints as GDAL reads them."""

import itertools
import json
import random
import shutil
import subprocess
import unittest
from collections import defaultdict

from harness import SondeTest

SITES = "abcdef"
FLIP = 0.1
STUDY = f"""
[scenario]
kind = "survey"
sites = "sites.csv"
moves = 4
sensor = [{{attribute = "seep", flip = {FLIP}}}]
[model]
kind = "table"
worlds = "worlds.csv"
[query]
of = "count(seep) > 2"
objective = "probability"
top = 1
"""
WORLDS = {
    world: random.Random(str(world)).random() ** 4 for world in itertools.product((0, 1), repeat=6)
}


def likelihood(world, readings):
    chance = WORLDS[world]
    for site, value in readings:
        chance *= 1 - FLIP if world[SITES.index(site)] == value else FLIP
    return chance


def confidence(route, log=()):
    right = 0
    for values in itertools.product((0, 1), repeat=len(route)):
        answers = defaultdict(float)
        for world in WORLDS:
            answers[sum(world) > 2] += likelihood(world, [*log, *zip(route, values, strict=True)])
        right += max(answers.values())
    return right / sum(likelihood(world, log) for world in WORLDS)


class Planned(SondeTest):
    def setUp(self):
        super().setUp()
        self.write("study.toml", [STUDY])
        self.write("sites.csv", ["id,x,y", *(f"{id},{x},0" for x, id in enumerate(SITES))])
        rows = (",".join(map(str, [weight, *world])) for world, weight in WORLDS.items())
        self.write("worlds.csv", ["weight," + ",".join(SITES), *rows])

    def batch(self, dives, *words):
        return json.loads(
            self.sonde("plan", "study.toml", "--batch", dives, "--json", *words).stdout
        )


class Batch(Planned):
    def assert_best(self, found, dives, log=()):
        for point in found["curve"]:
            wanted = confidence(found["batch"][: point["dives"]], log)
            self.assertAlmostEqual(point["score"], wanted, delta=1e-6 + 4 * point["se"])
        routes = itertools.combinations_with_replacement(SITES, dives)
        best = max(confidence(route, log) for route in routes)
        self.assertAlmostEqual(confidence(found["batch"], log), best, delta=1e-6)

    def test_it_is_the_best_fixed_route_with_the_right_curve(self):
        for dives in (1, 2, 3, 4):
            found = self.batch(dives)
            self.assertEqual([point["dives"] for point in found["curve"]], list(range(dives + 1)))
            self.assert_best(found, dives)

    def test_it_starts_from_the_log(self):
        self.write("log.csv", ["site,seep", "b,1"])
        self.assert_best(self.batch(3, "--log", "log.csv"), 3, [("b", 1)])

    def test_sites_that_the_log_visited_still_count(self):
        self.write("log.csv", ["site,seep", "b,1"])
        found = self.batch(2, "--log", "log.csv", "--set", 'query={of="count(visited)"}')
        self.assertEqual([round(point["score"], 6) for point in found["curve"]], [1, 2, 3])

    def test_more_dives_than_moves_are_refused_with_a_way_forward(self):
        self.write("log.csv", ["site,seep", "b,1"])
        refusal = self.sonde("plan", "study.toml", "--log", "log.csv", "--batch", 5, status=2)
        self.assertIn("--set scenario.moves=6", refusal.stderr)
        found = self.batch(5, "--log", "log.csv", "--set", "scenario.moves=6")
        self.assertEqual(len(found["batch"]), 5)

    def test_it_keeps_to_a_budget_and_comes_home(self):
        limits = ["scenario.start='a'", "mission.return=true", "mission.distance=4"]
        found = self.batch(2, *(word for limit in limits for word in ("--set", limit)))
        stops = [SITES.index(place) for place in ["a", *found["batch"], *found["way_home"]]]
        self.assertEqual(stops[-1], 0)
        self.assertLessEqual(sum(abs(a - b) for a, b in itertools.pairwise(stops)), 4)

    def test_dives_whose_order_cannot_matter_take_the_shortest_way(self):
        # The furthest sites are worth most, so a planner would go there first.
        query = "query={of='sum(x where visited)'}"
        found = self.batch(4, "--set", "scenario.start='a'", "--set", query)
        self.assertEqual(found["batch"], list("cdef"))
        self.assertEqual([round(point["score"], 6) for point in found["curve"]], [0, 2, 5, 9, 14])

    def test_the_risk_of_the_log_and_the_batch_fits_the_bound(self):
        pairs = itertools.product(SITES, repeat=2)
        self.write("links.csv", ["from,to,risk", *(f"{a},{b},{0.01 * (a != b)}" for a, b in pairs)])
        self.write("log.csv", ["site,seep", "b,1"])
        words = ["--log", "log.csv", "--set", "scenario.links='links.csv'"]
        words += ["--set", "scenario.start='a'", "--set", "query={of='count(visited)'}"]
        self.assertAlmostEqual(self.batch(3, *words)["curve"][-1]["risk"], 0.04)
        for bound, risk in [("0.025", 0.02), ("'min(0.02 * reward, 0.035)'", 0.03)]:
            last = self.batch(3, *words, "--set", f"risk.bound={bound}")["curve"][-1]
            self.assertAlmostEqual(last["risk"], risk)


@unittest.skipUnless(shutil.which("ogr2ogr"), "GDAL's programs are not installed")
class Waypoints(Planned):
    def place(self, columns, points, ids=SITES):
        rows = (f'"{id}",{x},{y}' for id, (x, y) in zip(ids, points, strict=True))
        self.write("sites.csv", [f"id,{columns}", *rows])
        worlds = (self.folder / "worlds.csv").read_text().splitlines()
        self.write("worlds.csv", ["weight," + ",".join(ids), *worlds[1:]])

    def points(self, file, *layer):
        command = ["ogr2ogr", "-f", "GeoJSON", "/vsistdout/", self.folder / file, *layer]
        read = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
        return [
            (feature["properties"]["name"], feature["geometry"]["coordinates"])
            for feature in read["features"]
            if feature["geometry"]["type"] == "Point"
        ]

    def test_each_format_has_the_route_in_its_own_order_of_axes(self):
        ids = [f"<{site}&Ærø]]>" for site in SITES]
        where = {id: [-122.5 + at / 8, 36.25] for at, id in enumerate(ids)}
        self.place("lon,lat", where.values(), ids)
        for file, layer in [
            ("w.geojson", []),
            ("w.gpx", ["waypoints"]),
            ("w.GPX", ["route_points"]),
        ]:
            route = self.batch(3, "--out", file)["batch"]
            self.assertEqual(self.points(file, *layer), [(id, where[id]) for id in route])
        self.batch(3, "--out", "w.plan", "--altitude", -5)
        items = json.loads((self.folder / "w.plan").read_bytes())["mission"]["items"]
        self.assertEqual(
            [(item["command"], item["frame"], *item["params"][4:]) for item in items],
            [(16, 3, where[id][1], where[id][0], -5) for id in route],
        )
        advice = json.loads(self.sonde("plan", "study.toml", "--json", "--out", "w.gpx").stdout)
        self.assertEqual(self.points("w.gpx", "waypoints")[0][0], advice["next"])

    def test_projected_places_need_their_system(self):
        self.place("x,y", [(500_000, north / 1000) for north in range(6)])
        refusal = self.sonde("plan", "study.toml", "--out", "w.gpx", status=2)
        self.assertIn("--crs EPSG:32610", refusal.stderr)
        self.batch(1, "--out", "w.gpx", "--crs", "EPSG:32610")
        ((_, (lon, lat)),) = self.points("w.gpx", "waypoints")
        self.assertAlmostEqual(lon, -123, places=6)  # The zone's meridian, at the equator.
        self.assertAlmostEqual(lat, 0, places=6)
        wrong = self.sonde("plan", "study.toml", "--out", "w.gpx", "--crs", "EPSG:0", status=2)
        self.assertIn("--crs", wrong.stderr)
        plain = self.sonde("plan", "study.toml", "--out", "w.geojson")
        self.assertIn("x,y", plain.stderr)

    def test_a_plan_needs_an_altitude_and_other_files_are_kept(self):
        self.place("lon,lat", [(east, 0) for east in range(6)])
        refusal = self.sonde("plan", "study.toml", "--out", "w.plan", status=2)
        self.assertIn("--altitude", refusal.stderr)
        for name in ("mine.gpx", "mine.geojson", "mine.csv"):
            self.write(name, ["mine"])
            self.sonde("plan", "study.toml", "--out", name, status=2)
            self.assertEqual((self.folder / name).read_text(), "mine\n")


if __name__ == "__main__":
    unittest.main()
