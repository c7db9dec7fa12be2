"""`sonde plan`, against simulated trials and sums worked by hand."""

import csv
import json
import shutil
import unittest
from pathlib import Path

from harness import SondeTest

ROOT = Path(__file__).parents[2]
LINE = """
[scenario]
kind = "survey"
sites = "sites.csv"
start = "a"
moves = 5
{scenario}
[[scenario.sensor]]
attribute = "heat"
noise = 0.3
[model]
kind = "acygp"
attribute = {{name = "heat", type = "normal", mean = 0, sd = 1, length = 2}}
[query]
of = "max(heat)"
[[planner]]
kind = "qdas"
rollouts = 30
"""
FLEET = """
[mission]
delay = 2.5
loss = 0.2
[[vehicle]]
name = "auv"
[[vehicle]]
name = "rov"
start = "f"
speed = 1.7
[[next_query]]
after_time = 3
of = "mean(heat)"
"""


class PlanTest(SondeTest):
    def plan(self, *words, log=None):
        if log is not None:
            self.write("log.csv", log)
            words += ("--log", "log.csv")
        return json.loads(self.sonde("plan", "study.toml", "--json", *words).stdout)

    def refusal(self, log, *words):
        self.write("log.csv", log)
        return self.sonde("plan", "study.toml", "--log", "log.csv", *words, status=2).stderr

    def use_line(self, more="", scenario=""):
        self.write("sites.csv", ["id,x,y", *(f"{id},{x},0" for x, id in enumerate("abcdef"))])
        self.write("study.toml", [LINE.format(scenario=scenario), more])

    def use_example(self):
        shutil.copytree(ROOT / "studies/risk-example", self.folder, dirs_exist_ok=True)

    def use_cliffs(self, more=""):
        """From b, the safest way back to a is by c. Going to d takes more than the bound."""
        links = ["a,b,0.01", "b,a,0.04", "b,c,0.01", "c,a,0.01", "b,d,0.2", "d,b,0.01", "d,a,0.1"]
        self.write("links.csv", ["from,to,risk", *links])
        self.use_line("[risk]\nbound = 0.1\n" + more, 'links = "links.csv"')


class SameAsSimulated(PlanTest):
    def simulate(self, trials):
        self.sonde("run", "study.toml", "--trials", trials, "--threads", 1)
        self.sonde("export", "study.h5", "--out", "out")
        return [
            list(csv.DictReader((self.folder / f"out/{name}.csv").read_text("utf-8").splitlines()))
            for name in ("trials", "moves", "readings")
        ]

    def save(self, name, columns, rows):
        with open(self.folder / name, "w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, columns)
            writer.writeheader()
            writer.writerows(rows)

    def drive(self, trials=1):
        """Gives each mission's readings a step at a time, and returns the reasons for ending."""
        missions, moves, readings = self.simulate(trials)
        keys, endings = ("planner", "case", "trial"), set()
        for mission in missions:
            flags = [word for key in keys for word in (f"--{key}", mission[key])]
            made, read = (
                [row for row in table if all(row[key] == mission[key] for key in keys)]
                for table in (moves, readings)
            )
            for step in range(len(made) + 1):
                known = [row for row in read if int(row["step"]) <= step]
                self.save("log.csv", readings[0], known)
                self.save("moves.csv", moves[0], made[:step])
                shown = step == (int(known[-1]["step"]) if known else 0)
                logs = ["--log", "log.csv"] + ([] if shown else ["--moves", "moves.csv"])
                advice = self.plan(*flags, *logs, "--branches", 0)
                due = made[step]["to"].lstrip("'") if step < len(made) else None
                self.assertEqual(advice["next"], due, (mission, step))
            self.assertAlmostEqual(advice["risk"]["spent"], float(mission["risk"]))
            if mission["ending"] != "failure":
                self.assertEqual(advice["reason"], mission["ending"])
                self.assertAlmostEqual(advice["score"], float(mission["score"]))
            endings.add(advice["reason"])
        return endings

    def test_roads_with_moves_that_read_nothing(self):
        planners = (f'[[planner]]\nkind = "{kind}"' for kind in ("qdas", "pomcp", "random"))
        query = "[query]\nof = 'escape_confirmed(\"L\")'"
        self.write("study.toml", ['[scenario]\nkind = "fire-roads"\nmoves = 5', query, *planners])
        self.drive()

    def test_a_bound_that_grows(self):
        self.use_example()
        with open(self.folder / "study.toml", "a") as study:
            study.write('[[planner]]\nkind = "exact"\n')
        self.assertIn("moves", self.drive(trials=5))

    def test_until_and_the_way_home(self):
        self.use_line('[mission]\nreturn = true\n[[planner]]\nkind = "adaptive"\nrollouts = 50')
        study = (self.folder / "study.toml").read_text()
        self.write("study.toml", [study.replace('"max(heat)"', '"heat"\nuntil = 1.5')])
        self.assertIn("threshold", self.drive(trials=2))

    def test_a_fleet_with_late_and_lost_readings_and_a_second_query(self):
        self.use_line(FLEET)
        _, moves, readings = self.simulate(1)
        free, turns = {}, []
        for move in moves:
            turns.append((free.get(move["vehicle"], 0), move["vehicle"], move))
            free[move["vehicle"]] = float(move["time"])
        turns.sort(key=lambda turn: turn[:2])
        asked = set()
        for at, (now, vehicle, move) in enumerate(turns):
            begun = [{**one, "underway": int(float(one["time"]) > now)} for *_, one in turns[:at]]
            for one in begun:
                one["time"] = min(float(one["time"]), now)
            self.save("moves.csv", [*moves[0], "underway"], begun)
            self.save("log.csv", readings[0], [r for r in readings if float(r["time"]) <= now])
            logs = ("--log", "log.csv", "--moves", "moves.csv")
            advice = self.plan(*logs, "--trial", 0, "--branches", 0)
            self.assertEqual((advice["vehicle"], advice["next"]), (int(vehicle), move["to"]), at)
            asked.add(advice["asking"])
        self.assertEqual(asked, {0, 1})


class Advice(PlanTest):
    def test_chances_of_a_table_are_exact(self):
        self.use_example()
        chances = {c["readings"][0]["value"]: c["chance"] for c in self.plan()["contingencies"]}
        for value, weight in {0: 9, 1: 18, 3: 18}.items():
            self.assertAlmostEqual(chances[value], weight / 45)

    def test_a_contingency_is_what_logging_it_gives(self):
        self.use_line()
        for flags in ((), ("--trial", 3)):
            log = ["Site;Notes;Value", "c;calm;0,25"]
            advice = self.plan(*flags, log=log)
            self.assertEqual(advice["log"]["header"], log[0])
            self.assertEqual([c["chance"] for c in advice["contingencies"]], [0.25] * 4)
            for then in advice["contingencies"]:
                row = advice["log"]["rows"][0] + f"{then['readings'][0]['value']:.5f}"
                after = self.plan(*flags, "--branches", 0, log=[*log, row.replace(".", ",")])
                for key in ("next", "answer", "answer_low", "score"):
                    self.assertEqual(after[key], then[key])

    def test_a_best_share_stays_used_up(self):
        self.use_example()
        study = (self.folder / "study.toml").read_text()
        self.write("study.toml", [study, '[[planner]]\nkind = "exact"'])
        flags = ("--planner", "exact", "--set", "query.best_share=0.3", "--set", "risk.bound=1")
        after = [self.plan(*flags, log=["site,value", f"middle,{ore}"]) for ore in (0, 3)]
        self.assertEqual([one["reason"] for one in after], ["abandoned", "planned"])
        self.assertEqual(after[1]["contingencies"], [])

    def test_the_text_says_if_an_earlier_query_is_planned_for(self):
        self.use_line('[[next_query]]\nafter_moves = 1\nof = "mean(heat)"')
        self.write("log.csv", ["site,value", "b,1"])
        for flags in (("--branches", 0), ("--batch", 1)):
            self.assertIn("[query]", self.sonde("plan", "study.toml", *flags).stdout)
            later = self.sonde("plan", "study.toml", "--log", "log.csv", *flags)
            self.assertNotIn("query]", later.stdout)

    def test_a_clock_is_spent_once(self):
        self.use_line("seconds = 0.01")
        self.assertEqual(self.plan()["contingencies"], [])


class Risk(PlanTest):
    def test_spent_and_left(self):
        self.use_cliffs()
        risk = self.plan(log=["site,value", "b,1", "c,"])["risk"]
        self.assertAlmostEqual(risk["spent"], 0.02)
        self.assertAlmostEqual(risk["left"], 0.1 / 1.1 - 0.02)

    def test_an_advised_move_fits_what_is_left(self):
        self.use_example()
        for case in (0, 1):
            risk = self.plan("--case", case, log=["site,value", "middle,3"])["risk"]
            self.assertEqual((risk["next"], risk["counts_next"]), (0.1, True))
            self.assertGreaterEqual(risk["left"], 0.1)

    def test_past_the_bound_only_the_safest_way_home(self):
        log = ["site,value", "b,1", "d,2"]
        self.use_cliffs()
        advice = self.plan(log=log)
        self.assertEqual((advice["next"], advice["reason"]), (None, "risk"))
        self.assertTrue(advice["risk"]["passed"])
        self.assertAlmostEqual(advice["risk"]["spent"], 0.21)
        self.use_cliffs("[mission]\nreturn = true")
        self.assertEqual([stop["place"] for stop in self.plan(log=log)["route"]], ["b", "c", "a"])

    def test_a_move_that_the_study_lacks(self):
        self.use_cliffs()
        advice = self.plan(log=["site,value", "c,5"])
        self.assertEqual((advice["next"], advice["from"]["place"]), (None, "c"))
        self.assertEqual((advice["risk"]["known"], advice["risk"]["left"]), (False, 0))
        self.assertGreater(advice["answer"], 4)
        advice = self.plan(log=["site,value,risk", "c,5,0.001"])
        self.assertEqual((advice["next"], advice["risk"]["spent"]), ("a", 0.001))

    def test_its_risk_may_come_when_it_ends(self):
        self.use_cliffs()
        late = self.plan(log=["to,underway,risk", "c,1,", "c,,0.5"])
        self.assertEqual(late["risk"]["spent"], 0.5)
        self.assertEqual(late | {"log": 0}, self.plan(log=["to,risk", "c,0.5"]) | {"log": 0})

    def test_one_vehicle_past_its_share_stops_the_fleet(self):
        self.use_cliffs('[[vehicle]]\nname = "auv"\n[[vehicle]]\nname = "rov"')
        for last, reason in (("c", "planned"), ("d", "risk"), ("f", "risk")):
            log = ["vehicle,to", "auv,b", f"auv,{last}"]
            words = ("--set", "risk.bound=0.2", "--vehicle", "rov")
            advice = self.plan(*words, "--branches", 0, log=log)
            self.assertEqual(advice["reason"], reason, last)
            self.assertEqual(advice["next"] is None, reason == "risk")
            self.assertEqual(self.plan(*words, "--batch", 1, log=log)["next"], advice["next"])

    def test_a_batch_goes_home_the_safest_way_even_over_budget(self):
        self.use_cliffs("[mission]\nreturn = true")
        batch = self.plan("--batch", 1)
        self.assertEqual((batch["batch"], batch["way_home"]), (["b"], ["c", "a"]))
        self.assertAlmostEqual(batch["final_risk"], 0.03)
        batch = self.plan("--batch", 1, "--set", "mission.distance=2.5", log=["to", "b", "c"])
        self.assertEqual((batch["batch"], batch["way_home"]), ([], ["a"]))
        self.assertIn("No way to the base fits", batch["warnings"][-1])

    def test_a_mission_that_has_begun_needs_no_admissible_first_move(self):
        self.use_cliffs("[mission]\nreturn = true")
        tight = ("--set", "risk.bound=0.001")
        self.assertIn("no first move", self.sonde("plan", "study.toml", *tight, status=2).stderr)
        advice = self.plan(*tight, log=["to", "b"])
        self.assertEqual((advice["reason"], advice["next"]), ("risk", "c"))

    def test_more_moves_than_the_study_has(self):
        self.use_cliffs()
        advice = self.plan(log=["site,value", *(f"{site},0" for site in "bcabcab")])
        self.assertEqual((advice["next"], advice["moves_left"]), (None, 0))
        self.assertAlmostEqual(advice["risk"]["spent"], 0.07)

    def test_credit_is_that_of_the_present_query(self):
        self.use_example()
        log = ["site,value", "middle,1", "down,1"]
        kept = self.plan("--case", 0, log=log)
        self.assertEqual((kept["warnings"], kept["risk"]["passed"]), ([], False))
        poorer = self.plan("--set", "query.of=0.1 * sum(ore where visited)", log=log)["risk"]
        odds = 0.03 * 0.1 * (1.6 + 19 / 9)  # The gains expected of the two moves.
        self.assertAlmostEqual(poorer["allowed"], odds / (1 + odds), places=6)
        self.assertEqual((poorer["spent"], poorer["passed"]), (0.1, True))


if __name__ == "__main__":
    unittest.main()
