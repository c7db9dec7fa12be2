"""The Python package runs studies and reads results as the program does."""

import contextlib
import copy
import csv
import io
import json
import os
import re
import signal
import subprocess
import sys
import threading
import tomllib
import unittest
from pathlib import Path

import numpy as np
import pandas as pd
import sonde
from harness import MISSIONS_PER_TRIAL, STUDY, TABLES, SondeTest, interrupt_soon

MANUAL = Path(__file__).resolve().parents[2] / "docs/python.md"


class PackageTest(SondeTest):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))

    def test_a_file_gives_the_programs_results(self):
        self.sonde("run", "study.toml", "--out", "program.h5", "--seed", 9, "--trials", 20)
        results = sonde.run("study.toml", seed=np.int64(9), trials=20, threads=2)
        printed = self.sonde("summary", "study.h5", "--json").stdout
        self.assertEqual(results.summary(), json.loads(printed))
        self.assertEqual(str(results), self.sonde("summary", "study.h5").stdout)
        self.assertEqual(repr(results), "<sonde.Results 'study.h5': 80 missions of random, =1+1>")
        self.assert_same_results("program.h5", "study.h5")

    def test_a_dict_is_the_same_study_as_its_file(self):
        study = tomllib.loads(STUDY)
        study["seed"] = np.int32(4)
        study["model"]["worlds"] = Path("worlds.csv")
        study["scenario"] |= {"exits": ("d",), "start": np.str_("Ærø"), "moves": 3, "range": None}
        study["sweep"]["scenario.moves"] = np.array([2, 5])
        self.sonde("run", "study.toml")
        sonde.run(study, "dict.h5", trials=10)
        self.sonde("run", "study.toml", "--out", "dict.h5", "--resume")
        self.assert_same_results("study.h5", "dict.h5")

    def test_a_dicts_temporary_results_go_with_their_object(self):
        results = sonde.run(tomllib.loads(STUDY), set={"scenario.moves": 1})
        self.assertEqual(len(results.trials["score"]), 120)
        folder = results.path.parent
        del results
        self.assertFalse(folder.exists())

    def test_tables_hold_what_is_exported(self):
        results = sonde.run("study.toml", trials=5)
        self.assertIn(Path("study/moves.csv"), results.export())
        for name in TABLES:
            with open(f"study/{name}.csv", encoding="utf-8") as file:
                header, *rows = csv.reader(file)
            table, frame = getattr(results, name), results.frame(name)
            self.assertEqual((list(table), list(frame)), (header, header))
            for at, (column, values) in enumerate(table.items()):
                cells = [row[at].removeprefix("'") for row in rows]
                if values.dtype != object:
                    cells = [float(cell or "nan") for cell in cells]
                np.testing.assert_array_equal(values, cells, column)
                np.testing.assert_array_equal(frame[column], cells, column)
        with self.assertRaisesRegex(sonde.InputError, "with overwrite=True"):
            results.export()
        self.assertIn("<html", results.report().read_text())

    def test_score_is_the_programs(self):
        printed = self.sonde("score", "study.toml", "--route", "=b,d", "--json").stdout
        for study in ("study.toml", tomllib.loads(STUDY)):
            self.assertEqual(sonde.score(study, ["=b", "d"]), json.loads(printed))

    def test_a_studys_warnings_point_at_the_caller(self):
        with self.assertWarnsRegex(sonde.StudyWarning, "forbids nothing") as caught:
            sonde.run("study.toml", trials=1, set={"risk.bound": 0.1})
        self.assertEqual(caught.filename, __file__)

    def test_mistakes_are_named(self):
        study = tomllib.loads(STUDY)
        endless = {}
        endless["again"] = endless
        for change, message in [
            ({"model": {"kind": "table", "wrlds": "w"}}, "^model.wrlds: .*did you mean 'worlds'"),
            ({"query": {"of": {1}}}, "^query.of: expected .* not set"),
            ({"planner": [{"kind": "random", "name": len}]}, r"^planner\[0\].name: expected"),
            ({"seed": 2**70}, "^seed: .*too large"),
            ({"trials": 0}, "^trials: "),
            ({"risk": endless}, "nested over the limit"),
            ({"scenario": None}, "^study: .*'scenario'"),
        ]:
            with self.subTest(message), self.assertRaisesRegex(sonde.InputError, message):
                sonde.run(study | change)
        with self.assertRaisesRegex(sonde.InputError, "^study: 'scenario' is missing"):
            sonde.score({}, ["d"])
        with self.assertRaisesRegex(ValueError, "^threads: "):
            sonde.run(study, threads=0)
        with self.assertRaisesRegex(sonde.InputError, "^absent.h5: "):
            sonde.Results("absent.h5")
        sonde.run("study.toml", trials=1)
        with self.assertRaisesRegex(sonde.InputError, "Continue it with resume=True"):
            sonde.run("study.toml")

    def test_ctrl_c_keeps_the_finished_trials(self):
        def interrupt_once_some_are_done():
            # This thread runs only if the campaign has let go of the interpreter lock.
            while not ended.wait(0.02):
                if Path("study.h5").exists() and len(sonde.Results("study.h5").trials["trial"]):
                    return os.kill(os.getpid(), signal.SIGINT)

        ended = threading.Event()
        self.addCleanup(ended.set)
        earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
        self.addCleanup(signal.signal, signal.SIGINT, earlier)
        threading.Thread(target=interrupt_once_some_are_done).start()
        with self.assertRaises(KeyboardInterrupt):
            sonde.run("study.toml", trials=10**9, threads=1)
        done = len(sonde.Results("study.h5").trials["trial"])
        self.assertGreater(done, 0)
        trials = done // MISSIONS_PER_TRIAL + 2
        resumed = sonde.run("study.toml", trials=trials, resume=True)
        self.assertEqual(len(resumed.trials["trial"]), trials * MISSIONS_PER_TRIAL)

    def test_python_can_exit_while_a_daemon_thread_runs_a_study(self):
        script = """
import sonde, threading
under_way = threading.Event()
@sonde.planner
def first(situation):
    under_way.set()
    return situation.moves[0]
options = {"trials": 10**9, "set": {"planner": {"kind": "first"}}}
threading.Thread(target=sonde.run, args=["study.toml"], kwargs=options, daemon=True).start()
under_way.wait()
"""
        run = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
        self.assertEqual((run.returncode, run.stderr), (0, b""))
        self.assertEqual(list(self.folder.glob(".*")), [])
        self.assertEqual(len(sonde.Results("study.h5").errors["cause"]), 0)

    def test_ctrl_c_stops_advice_and_the_mission_goes_on(self):
        endless = {"kind": "adaptive", "rollouts": 10**9}
        mission = sonde.Mission(
            {"scenario": {"kind": "fire-roads", "start": "L", "moves": 12}, "planner": endless}
        )
        interrupt_soon(self)
        with self.assertRaises(KeyboardInterrupt):
            mission.advise()
        mission.lose()
        self.assertEqual(mission.advise()["reason"], "failure")

    def test_a_mission_makes_a_simulated_trials_moves(self):
        changes = {"planner": [{"kind": "qdas", "rollouts": 50}], "scenario.moves": 3}
        results = sonde.run("study.toml", trials=4, set=changes)
        for trial in range(4):
            mission = sonde.Mission("study.toml", trial=trial, set=changes)
            moves, readings = (
                results.frame(table).query(f"trial == {trial}") for table in ("moves", "readings")
            )
            for move in moves.itertuples():
                self.assertEqual(mission.advise(branches=0)["next"], move.to)
                mission.move(move.to)
                for reading in readings[readings.step == move.step].itertuples():
                    mission.read(reading.value, site=reading.site)
            last = mission.advise()
            self.assertIsNone(last["next"])
            self.assertEqual(last["score"], results.trials["score"][trial])

    def test_a_mission_advises_as_the_program_and_survives_mistakes(self):
        mission = sonde.Mission("study.toml", case=1)
        other = copy.deepcopy(mission)
        other.move("=b")
        other.copy().read(pd.NA, site="p")
        other.read(np.True_, site="p")
        self.assertEqual(repr(other), "<sonde.Mission by random: 4 moves left>")
        for message, attempt in [
            ("'nowhere'", lambda: mission.move("nowhere")),
            ("vehicle", lambda: mission.advise("boat")),
            ("^branches: ", lambda: mission.advise(branches=-1)),
            ("not underway", mission.arrive),
            ("next_query", mission.change_query),
        ]:
            with self.subTest(message), self.assertRaisesRegex(sonde.InputError, message):
                attempt()
        words = ("plan", "study.toml", "--case", 1)
        self.assertEqual(mission.advise(), json.loads(self.sonde(*words, "--json").stdout))
        self.assertEqual(str(mission.advise()), self.sonde(*words).stdout)

    def test_the_manuals_examples_run(self):
        self.folder /= "manual"
        self.folder.mkdir()
        os.chdir(self.folder)
        self.sonde("init", "survey")
        names = {}
        for example in re.findall(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL):
            with contextlib.redirect_stdout(io.StringIO()):
                exec(example, names)
        self.assertEqual(names["advice"]["moves_left"], 0)


if __name__ == "__main__":
    unittest.main()
