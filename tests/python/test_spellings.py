"""One name or number, spelled in two ways."""

import csv
import json
import math
import unicodedata
import unittest

from test_inputs import SITES, InputTest

SOIL = """
[scenario]
kind = "survey"
sites = "sites.csv"
start = "Åby"
moves = 3
sensor = [{attribute = "höjd", noise = 0.1}, {attribute = "jordmån", flip = 0.01}]
[model]
kind = "acygp"
[[model.attribute]]
name = "höjd"
mean = 0
sd = 1
length = 1
[[model.attribute]]
name = "jordmån"
type = "category"
labels = ["grå", "röd"]
mean = 0
sd = 1
length = 1
[query]
of = '''höjd["Öja"] * nivå["Öja"] > 5 and jordmån["Öja"] == "röd"'''
[[planner]]
kind = "random"
name = "på måfå"
"""
FILES = {
    "study.toml": [SOIL],
    "sites.csv": ["id,x,y,nivå", "Åby,0,0,1", "Öja,1,0,10", "Ärla,2,0,1"],
    "log.csv": ["site,HÖJD,jordmån", "Öja,2,RÖD"],
}


def decomposed(text):
    return unicodedata.normalize("NFD", text)


class Accents(InputTest):
    def advice(self, *words, odd=()):
        for name, lines in FILES.items():
            self.write(name, map(decomposed, lines) if name in odd else lines)
        return self.plan("--log", "log.csv", "--branches", 0, *words) | {"log": 0}

    def test_any_file_or_argument_may_have_them_apart(self):
        clean = self.advice()
        self.assertEqual((clean["from"]["place"], clean["answer"]), ("Öja", 1))
        for name in FILES:
            self.assertEqual(self.advice(odd=[name]), clean, name)
        escaped = 'höjd["O\\u0308ja"] * nivå["Öja"] > 5 and jordmån["Öja"] == "ro\\u0308d"'
        advice = self.advice(
            *("--planner", decomposed("på måfå"), "--set", f"query.of={escaped}"),
            *("--set", decomposed("model.attribute.höjd.sd=1")),
        )
        self.assertEqual(advice["confidence"], clean["confidence"])

    def test_a_vehicle_may_send_them_apart(self):
        self.advice()
        events = (
            {"event": "arrived", "place": "Öja"},
            {"event": "reading", "site": "Öja", "attribute": "jordmån", "value": "röd"},
        )
        lines = decomposed("\n".join(json.dumps(one, ensure_ascii=False) for one in events))
        self.sonde("plan", "study.toml", "--follow", "--log", "new.csv", input=lines)
        self.assertIn("röd", (self.folder / "new.csv").read_text(encoding="utf-8"))

    def test_they_make_no_new_class_or_site(self):
        labels = ["id,label", "a,épicéa", "b,ash", "c,épicéa"]
        self.use_graph(labels)
        clean = self.plan()
        self.use_graph([*labels[:3], decomposed(labels[3])])
        self.assertEqual(self.plan(), clean)
        self.use_graph([*labels[:3], "c,Épicéa"])
        self.assertIn("differs only in letter case", self.refusal())
        self.use_survey([SITES[0], "é,0,0,1", decomposed("é,1,0,1")])
        self.assertIn("sites.csv:3: the site 'é' is listed twice", self.refusal())

    def test_paths_stay_as_written(self):
        self.use_survey()
        path = decomposed("år.csv")
        self.write(path, SITES)
        self.write("år.csv", ["Another file."])
        self.assertEqual(self.plan("--set", f"scenario.sites={path}"), self.plan())
        self.assertIn(f"{path}.so", self.refusal("--set", f"plugins={path}.so"))

    def test_a_filled_table_copies_them_as_written(self):
        rows = [f"{x},{math.sin(x / 2):.2f},bild-é{x}.jpg" for x in range(12)]
        self.write("soil.csv", map(decomposed, ["läge,höjd,bild", *rows]))
        self.sonde("fit", "soil.csv", "--inputs", "läge", "--attributes", "höjd", "--threads", 1)
        with (self.folder / "soil-filled.csv").open(encoding="utf-8") as file:
            row = next(csv.DictReader(file))
        self.assertEqual(
            (row[decomposed("höjd")], row["bild"]), ("0.00", decomposed("bild-é0.jpg"))
        )

    def test_a_heap_of_them_takes_no_time(self):
        heap = "a" + "\u0301" * 500_000 + "\u0323" * 500_000
        self.use_survey(["id,x,y,depth,note", f"a,0,0,1,{heap}"])
        self.sonde("plan", "study.toml", timeout=60)


class Numbers(InputTest):
    def test_a_whole_id_may_have_zero_decimals(self):
        def advice(in_sites, in_log):
            self.use_survey([SITES[0], f"{in_sites},0,0,10", "b,3,0,20"])
            self.write("log.csv", ["site;value;trial", f"{in_log};1;0.0"])
            return self.plan("--log", "log.csv", "--trial", 0)["answer"]

        clean = advice("7", "7")
        for ids in (("7", "7.0"), ("7.0", "7"), ("7", "7,00")):
            self.assertEqual(advice(*ids), clean, ids)
        self.write("log.csv", ["site;value", "7.000;1"])
        self.assertIn("unknown site '7.000'", self.refusal("--log", "log.csv"))

    def test_ids_that_are_both_listed_stay_apart(self):
        self.use_survey([SITES[0], "1,0,0,10", "1.0,3,0,20"])
        self.write("log.csv", ["site,value", "1.0,1"])
        self.assertEqual(self.plan("--log", "log.csv")["from"]["x"], 3)

    def test_a_label_that_is_a_number_is_no_index(self):
        study = SOIL.replace('["grå", "röd"]', "[1, 2]").replace('"röd"', '"1"')
        self.write("study.toml", [study])
        self.write("sites.csv", FILES["sites.csv"])
        for label, answer in (("1", 1), ("1.0", 1), ("2.0", 0)):
            self.write("log.csv", ["site,höjd,jordmån", f"Öja,2,{label}"])
            self.assertEqual(self.plan("--log", "log.csv", "--branches", 0)["answer"], answer)
        self.write("log.csv", ["site,höjd,jordmån", "Öja,2,0"])
        self.assertIn("is not among the labels", self.refusal("--log", "log.csv"))

    def test_a_reading_sent_as_text(self):
        self.use_survey()
        for text, logged in (
            ("+1.5", "1.5"),
            ("\u22121,5", "-1.5"),
            ("1,500", None),
            ("inf", None),
        ):
            (self.folder / "log.csv").unlink(missing_ok=True)
            events = ({"event": "arrived", "place": "a"}, {"event": "reading", "value": text})
            lines = "\n".join(map(json.dumps, events))
            run = self.sonde("plan", "study.toml", "--follow", "--log", "log.csv", input=lines)
            self.assertEqual(json.loads(run.stdout.splitlines()[1])["ok"], logged is not None, text)
            with (self.folder / "log.csv").open() as file:
                self.assertEqual(list(csv.DictReader(file))[-1]["value"].lstrip("'"), logged or "")


if __name__ == "__main__":
    unittest.main()
