"""Files with a slip that could pass unseen, and input too large to take."""

import json
import unittest

from harness import SondeTest

SURVEY = """
scenario = {kind = "survey", sites = "sites.csv", sensor = {attribute = "heat", noise = 0.1}}
model = {kind = "acygp", attribute = {name = "heat", mean = 0, sd = 1, length = 1}}
query = {of = "sum(heat * depth)"}
planner = {kind = "greedy"}
"""
SITES = ["id,x,y,depth", "a,0,0,10", "b,3,0,20", "c,3,4,30"]
GRAPH = 'scenario = {kind = "graph", nodes = "labels.csv", edges = "edges.csv"}'
LABELS = ["id,label", "a,oak", "b,ash", "c,oak"]


class InputTest(SondeTest):
    def plan(self, *words):
        return json.loads(self.sonde("plan", "study.toml", "--json", *words).stdout)

    def refusal(self, *words):
        return self.sonde("plan", "study.toml", *words, status=2).stderr

    def use_survey(self, sites=SITES):
        self.write("study.toml", [SURVEY])
        self.write("sites.csv", sites)

    def use_graph(self, labels=LABELS, edges=("source,target", "a,b", "b,c")):
        self.write("study.toml", [GRAPH, 'planner = {kind = "random"}'])
        self.write("labels.csv", labels)
        self.write("edges.csv", edges)


class Slips(InputTest):
    def test_a_row_of_totals_is_no_site(self):
        for title in ("Total", "TOTALS:", "Grand total", "Average"):
            self.use_survey([*SITES, f"{title},6,4,60", ",,,"])
            self.assertIn(f"sites.csv:5: column 'id' has '{title}', which seems", self.refusal())
        self.use_survey([SITES[0], "Total,9,9,600", *SITES[1:]])
        self.assertEqual(self.plan()["next"], "Total")

    def test_a_fill_value_is_no_number(self):
        self.use_survey([*SITES, "d,6,4,-9999.0"])
        self.assertRegex(self.refusal(), "sites.csv:5: column 'depth' .* marks a missing value")
        self.use_survey()
        self.write("log.csv", ["site,value", "a,1", "b,-99999"])
        self.assertRegex(self.refusal("--log", "log.csv"), "log.csv:3: .* marks a missing value")
        self.write("log.csv", ["site,value", "a,1", "b,-9999.01"])
        self.assertEqual(self.plan("--log", "log.csv")["from"]["place"], "b")

    def test_nor_is_a_rarer_one_that_is_out_of_line(self):
        for fill in ("-99", "-999", "-999.9", "9999", "9.96921e36", "-3.4028235e+38"):
            self.use_survey([*SITES, f"d,6,4,{fill}"])
            self.assertRegex(self.refusal(), "sites.csv:5: column 'depth' .* marks a missing value")
        self.use_survey([*SITES, "d,6,4,-999", "e,7,4,-700"])
        self.assertEqual(self.plan()["next"], "d")

    def test_rows_of_statistics_are_no_sites(self):
        self.use_survey([*SITES, "Mean,2,1,20", "SD,1,2,10", "n,3,3,3"])
        self.assertIn("sites.csv:5: column 'id' has 'Mean', which seems", self.refusal())
        self.use_survey([*SITES, "SE,9,9,600"])
        self.assertEqual(self.plan()["next"], "SE")

    def test_a_mistyped_start_gets_no_free_moves(self):
        self.use_survey()
        self.write("links.csv", ["from,to,risk", "a,b,0.1", "b,c,0.1"])
        words = ("--set", "scenario.links=links.csv", "--set", "scenario.start=aa")
        self.assertIn("unknown site 'aa'; did you mean 'a'?", self.refusal(*words))

    def test_a_label_may_be_named_total(self):
        self.use_survey(["kind,x,y,depth", "total,0,0,1", "part,3,0,2", "total,3,4,30"])
        self.assertEqual(self.plan()["next"], "3")

    def test_joined_files_give_the_rows_of_both(self):
        self.use_graph()
        clean = self.plan()
        for header in ("id,label", '\ufeff"id","label"'):
            self.use_graph([*LABELS[:2], header, *LABELS[2:]])
            self.assertEqual(self.plan(), clean)

    def test_a_world_may_look_like_the_header(self):
        self.use_survey(["id,x,y,depth", "0,0,0,1", "1,1,0,1"])
        self.write("worlds.csv", ["0,1", "0,1", "0,1", "0,1", "1,1"])
        changes = (
            'model={kind = "table", worlds = "worlds.csv"}',
            'scenario.sensor={attribute = "seep"}',
            "query.of=all(seep)",
        )
        advice = self.plan(*(word for change in changes for word in ("--set", change)))
        self.assertEqual((advice["answer"], advice["confidence"]), (0, 0.75))

    def test_an_optional_column_under_a_longer_name(self):
        self.write("roads.csv", ["id,from,to,Blocked?", "p,Ærø,d,1"])
        self.assertIn("roads.csv:1: the column 'Blocked?' would be ignored", self.refusal())
        self.use_graph(edges=["source,target,Weights", "a,b,2", "b,c,1"])
        self.assertIn('add columns = {weight = "Weights"}', self.refusal())
        self.plan("--set", "scenario.columns.weight=Weights")
        self.write("study.toml", ['scenario = {kind = "seep-field", sites = "sites.csv"}'])
        self.write("sites.csv", ["x,y,depth,dive_risk", "0,0,700,0.1"])
        self.assertIn("the column 'dive_risk' would be ignored", self.refusal())

    def test_areas_under_a_longer_name(self):
        def mean_depth(header, *columns):
            self.use_survey([f"id,x,y,depth,{header}", "a,0,0,10,3,x", "b,3,0,20,1,y"])
            changes = ("query.of=mean(depth + 0 * heat)", *columns)
            return self.plan(*(word for change in changes for word in ("--set", change)))["answer"]

        self.assertEqual(mean_depth("area,study_area"), 12.5)
        self.assertEqual(mean_depth("area_km2,area", "scenario.columns.area=area_km2"), 12.5)
        self.assertIn("sites.csv:1: the column 'area_km2' would not weight means", self.refusal())
        self.assertEqual(mean_depth("Plot_area,area", "scenario.columns.Plot_area=Plot_area"), 15)
        for name in ("area_id", "Area Code", "leaf_area", "protected_area"):
            self.assertEqual(mean_depth(f"{name},region"), 15, name)
        for name in ("Area (m²)", "area_sq_km", "SHAPE_Area", "area in ha"):
            self.use_survey([f"id,x,y,{name}", "a,0,0,3", "b,3,0,1"])
            self.assertIn("would not weight means", self.refusal(), name)

    def test_a_full_stop_makes_no_new_class(self):
        self.use_graph([*LABELS[:3], "c,oak."])
        self.assertIn("labels.csv:4: column 'label' has 'oak.', which differs", self.refusal())

    def test_dates_in_doubt_must_be_in_order(self):
        self.use_survey()
        rows = ["a,1,05/03/2024 09:30", "b,2,05/03/2024 14:30"]
        self.write("log.csv", ["site,value,time", *rows])
        self.assertEqual(self.plan("--log", "log.csv")["from"]["place"], "b")
        self.write("log.csv", ["site,value,time", *reversed(rows)])
        self.assertIn("or put the rows in order of time", self.refusal("--log", "log.csv"))


class Sizes(InputTest):
    def test_a_long_list_in_many_cases(self):
        sweep = ["[sweep]", f"scenario.open = [{[1] * 50_000}]", f"scenario.moves = {[1] * 1000}"]
        self.write("study.toml", ['scenario = {kind = "fire-roads"}', *sweep])
        self.assertIn("study.toml:4: the cases are over the limit", self.refusal())

    def test_a_long_log(self):
        self.use_survey()
        self.write("log.csv", ["site,value", *["a,1"] * 1_000_001])
        self.assertIn("log.csv:1000002: the mission is over", self.refusal("--log", "log.csv"))


if __name__ == "__main__":
    unittest.main()
