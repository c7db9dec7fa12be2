"""Models that are learned, by `sonde fit` or during a mission, serve in a study."""

import json
import math
import unittest

from harness import SondeTest

SURVEY = """
trials = 2

[[planner]]
kind = "random"

[scenario]
kind = "survey"
sites = "soil.csv"
moves = 2
sensor = [{attribute = "zinc", noise = 0.1}, {attribute = "lead 2", noise = 0.1}]
"""


class LearnedModels(SondeTest):
    def setUp(self):
        super().setUp()
        zincs = [math.sin(i / 4) + math.sin(i * i) / 3 for i in range(20)]
        rows = [f"{i},{i % 3},{z},{2 * z + math.cos(i * i) / 9}" for i, z in enumerate(zincs)]
        self.write("soil.csv", ["x,y,zinc,lead 2", *rows])

    def resolved_study(self, model):
        self.write("study.toml", [SURVEY, model])
        self.sonde("run", "study.toml")
        (planner,) = json.loads(self.sonde("summary", "study.h5", "--json").stdout)["planners"]
        self.assertEqual(planner["errors"], 0)
        self.assertGreater(planner["score"]["mean"], 0)
        return (self.folder / "study.h5").read_bytes()

    def test_a_saved_model_runs_and_keeps_the_usual_query(self):
        self.sonde("fit", "soil.csv", "--inputs", "x,y", "--save", "model.toml")
        study = self.resolved_study((self.folder / "model.toml").read_text(encoding="utf-8"))
        self.assertFalse(b"(zinc, `lead 2`)" in study)

    def test_an_open_model_is_asked_about_all_that_is_sensed(self):
        rough = ", ".join(f"{{name = '{name}', between = [-2, 2]}}" for name in ("zinc", "lead 2"))
        study = self.resolved_study(f'[model]\nkind = "acygp"\nattribute = [{rough}]')
        self.assertTrue(b"(zinc, `lead 2`)" in study)


if __name__ == "__main__":
    unittest.main()
