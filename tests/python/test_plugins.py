"""Plugins, through the program. tests/plugins/ builds the example and `trying`."""

import hashlib
import os
import re
import resource
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

import h5py
import numpy as np
from harness import PROGRAM, SondeTest

ROOT = Path(__file__).resolve().parents[2]
BUILT = Path(PROGRAM).parent / "plugins"
RAN = "the plugin's code ran"
STEPS = ("selection", "rollout", "estimator", "all")


def trying(what):
    return {"env": {**os.environ, "TRYING": what}}


def no_core_file():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class PluginTest(SondeTest):
    def setUp(self):
        super().setUp()
        self.plugin = Path(shutil.copy(BUILT / "libtrying.so", self.folder))

    def study(self, *lines, trials=4, scenario="kind = 'fire-roads', moves = 4"):
        top = ["plugins = ['libtrying.so']", f"trials = {trials}", f"scenario = {{{scenario}}}"]
        self.write("study.toml", [*top, *lines])

    def variants(self, how, *, more="", **options):
        effort = "rollouts = 100, worlds = 128"
        planners = [f"{{kind = 'qdas', {effort}}}"] + [
            f"{{kind = 'variant', name = '{step}', step = '{step}', how = '{how}', {effort}}}"
            for step in STEPS
        ]
        self.study(f"planner = [{', '.join(planners)}]", more, **options)
        self.sonde("run", "study.toml", "--overwrite")
        return self.tables()


class Loading(PluginTest):
    def refusal(self, **options):
        self.study()
        message = self.sonde("run", "study.toml", status=2, **options).stderr
        self.assertFalse((self.folder / "study.h5").exists())
        return message

    def test_paths_start_at_the_study_and_results_need_no_plugin(self):
        self.sonde("init", "my-survey", "deep/down", "--plugin", "libtrying.so")
        run = ("run", "deep/down/study.toml", "--trials", 2, "--set", "planner={kind='random'}")
        self.sonde(*run)
        with h5py.File(self.folder / "study.h5") as file:
            digest = hashlib.sha256(self.plugin.read_bytes()).hexdigest()
            self.assertIn(digest, str(dict(file.attrs)))
            self.assertIn("../../libtrying.so", str(file.attrs["study"]))
        tables = self.tables()
        counts = np.bincount(tables["readings"]["trial"])
        np.testing.assert_array_equal(tables["trials"]["readings_taken"], counts)

        self.plugin.write_bytes(self.plugin.read_bytes() + b"\0")
        self.assertIn("libtrying.so", self.sonde(*run, "--resume", status=2).stderr)
        self.plugin.unlink()
        self.assertIn("readings_taken", self.sonde("summary", "study.h5").stdout)
        self.sonde("report", "study.h5")

    def test_list_shows_its_pieces(self):
        listing = self.sonde("list", "--plugin", "libtrying.so").stdout
        for name in ("my-survey:", "variant:", "counting: counts readings"):
            self.assertIn(name, listing)
            self.assertNotIn(name, self.sonde("list").stdout)

    def test_another_version_is_refused_before_its_code_runs(self):
        ours = self.sonde("--version").stdout.split()[1]
        short = ours.rsplit(".", 1)[0].encode()
        other = re.sub(rb"\d", b"9", short)
        code = self.plugin.read_bytes()
        for start in (b"for Sonde ", b"libsonde.so."):
            self.assertIn(start + short, code)
            code = code.replace(start + short, start + other)
        self.plugin.write_bytes(code)
        message = self.refusal()
        self.assertIn("study.toml:1: cannot load the plugin 'libtrying.so'", message)
        self.assertIn(f"built for Sonde {other.decode()}, and this is Sonde {ours}", message)
        self.assertNotIn(RAN, message)

    def test_files_that_are_no_plugin(self):
        whole = self.plugin.read_bytes()
        for content, cause in [
            (b"", "not a shared library"),
            (b"text " * 50, "not a shared library"),
            (whole[: len(whole) // 2], "cut short"),
            (whole.replace(b"for Sonde ", b"for other "), "not a plugin"),
            (whole.replace(b"libsonde.so", b"libmisso.so"), "libmisso.so"),
        ]:
            self.plugin.write_bytes(content)
            message = self.refusal()
            self.assertIn(cause, message)
            self.assertNotIn(RAN, message)
        self.plugin.unlink()
        self.assertRegex(self.refusal(), "study.toml:1: .*libtrying.so")
        self.assertIn("gone.so", self.sonde("list", "--plugin", "gone.so", status=2).stderr)

    def test_mistakes_in_adding_pieces(self):
        for what, cause in [
            ("throw", "libtrying.so': adding its pieces failed: no licence"),
            ("throw a number", "not a std::exception"),
            ("planner qdas", "the planner 'qdas' is registered twice"),
            ("function sum", "'sum' has the name of a built-in function"),
            ("function escape_confirmed", "a function of the scenario 'fire-roads'"),
            ("function a-b", "needs a name of letters"),
            ("column score", "adds the column 'score', which results already have"),
            ("column a/b", "needs a name of letters"),
        ]:
            message = self.refusal(**trying(what))
            self.assertIn(RAN, message)
            self.assertIn(cause, message)

    def test_plugins_cannot_be_swept(self):
        self.study("sweep = {plugins = [['a.so'], ['b.so']]}")
        self.assertIn("plugins", self.sonde("run", "study.toml", status=2).stderr)


class Steps(PluginTest):
    RISKY = {"scenario": "kind = 'lunar-ice'", "more": "risk = {bound = 0.004}"}

    def test_restating_a_step_gives_the_moves_of_qdas(self):
        for options in ({}, self.RISKY):
            moves = self.variants("same", **options)["moves"]
            for step in STEPS:
                for column in ("trial", "to", "expected"):
                    own = moves[column][moves["planner"] == b"qdas"]
                    self.assertGreater(len(own), 4)
                    theirs = moves[column][moves["planner"] == step.encode()]
                    np.testing.assert_array_equal(own, theirs)

    def test_rash_steps_move_otherwise_and_keep_the_bound(self):
        tables = self.variants("rash", **self.RISKY)
        trials, moves = tables["trials"], tables["moves"]
        self.assertEqual(len(tables["errors"]["cause"]), 0)
        self.assertLessEqual(trials["risk"].max(), 0.004)
        self.assertGreater(trials["risk"][trials["planner"] == b"all"].max(), 0.002)
        routes = {tuple(moves["to"][moves["planner"] == name]) for name in set(moves["planner"])}
        self.assertEqual(len(routes), 1 + len(STEPS))

    def test_a_step_that_errs_ends_only_its_mission(self):
        errors = self.variants("wrong", trials=1)["errors"]
        causes = dict(zip(errors["planner"], errors["cause"], strict=True))
        self.assertNotIn(b"qdas", causes)
        for step in STEPS[:3]:
            self.assertIn(f"the {step} step".encode(), causes[step.encode()])


class Crashes(PluginTest):
    def test_finished_trials_are_saved_and_resuming_gets_past(self):
        self.study("planner = {kind = 'crashing', how = 'throw', rollouts = 10}", trials=40)
        self.sonde("run", "study.toml", "--out", "thrown.h5")
        thrown = self.tables("thrown.h5")
        failing = list(thrown["errors"]["trial"])
        self.assertGreater(failing[0], 0)
        for how, cause in [
            ("segfault", b"Segmentation fault"),
            ("overflow", b"Segmentation fault"),
            ("abort", b"Aborted"),
            ("exit", b"exit()"),
        ]:
            words = ["run", "study.toml", "--resume", "--threads", "1", "--out", f"{how}.h5"]
            words += ["--set", f"planner.how={how}"]
            for trial in failing:
                run = self.sonde(*words, status=NotZero(), preexec_fn=no_core_file)
                self.assertIn("--resume", run.stderr)
                saved = self.tables(f"{how}.h5")["trials"]["trial"]
                self.assertEqual(list(saved), [*range(trial + 1)])
            self.sonde(*words)
            tables = self.tables(f"{how}.h5")
            self.assertEqual(list(tables["errors"]["trial"]), failing)
            self.assertTrue(all(cause in text for text in tables["errors"]["cause"]))
            np.testing.assert_array_equal(
                np.delete(tables["trials"]["score"], failing),
                np.delete(thrown["trials"]["score"], failing),
            )


class NotZero:
    def __eq__(self, status):
        return status != 0


class Checking(PluginTest):
    def test_faults_are_named(self):
        out = self.sonde("check", "libtrying.so", status=1, **trying("faults")).stdout
        for line in [
            "Fault: astray on fire-roads: a mission ends in an error: the rollout step",
            "Fault: model deaf on fire-roads: a world contradicts a reading",
            "Fault: function secret on survey: an answer depends on the sites visited",
            "Fault: metrics on survey: a mission differs when it is run again",
            "Not checked: choosy applies to no starter",
        ]:
            self.assertIn(line, out)


class Example(SondeTest):
    def setUp(self):
        super().setUp()
        shutil.copy(ROOT / "examples/plugin/study.toml", self.folder)
        (self.folder / "build").mkdir()
        shutil.copy(BUILT / "libnearby.so", self.folder / "build")

    def test_it_is_under_100_lines(self):
        files = [file for file in (ROOT / "examples/plugin").iterdir() if file.is_file()]
        self.assertLess(sum(len(file.read_text().splitlines()) for file in files), 100)

    def test_it_builds_against_a_build_folder(self):
        found = f"-Dsonde_DIR={Path(PROGRAM).parent}"
        for words in (
            ("cmake", "-G", "Ninja", "-S", ROOT / "examples/plugin", "-B", "own", found),
            ("cmake", "--build", "own"),
            ("ctest", "--test-dir", "own", "--no-tests=error"),
        ):
            step = subprocess.run(words, cwd=self.folder, capture_output=True, text=True)
            self.assertEqual(step.returncode, 0, step.stdout + step.stderr)

    def test_the_commands_of_the_manual(self):
        page = (ROOT / "docs/plugins.md").read_text(encoding="utf-8")
        commands = re.findall("^sonde (.*)", page, re.MULTILINE)
        out = "".join(self.sonde(*shlex.split(line, comments=True)).stdout for line in commands)
        self.assertIn("Faults: 0", out)
        self.assertIn("nearest(site)", out)
        self.assertEqual(set(self.tables()["trials"]["planner"]), {b"qdas", b"qdas-near"})
        source = (ROOT / "examples/plugin/nearby.cpp").read_text()
        for line in re.search("```cpp\n(.*?)```", page, re.DOTALL)[1].splitlines():
            self.assertTrue(line.strip() == "// ..." or line in source, line)

    def test_its_function_agrees_with_an_expression(self):
        self.write("worlds.csv", ["p,q,r,s", "0,0,1,0", "0,1,0,0", "0,0,0,1", "1,0,0,0", "0,0,0,0"])
        # From the middle of p, that of q is 3.01 away, r's is 4.5, and s's 5.6.
        study = """plugins = ['build/libnearby.so']
            trials = 30
            model = {kind = 'table', worlds = 'worlds.csv'}
            planner = {kind = 'random'}
            [scenario]
            kind = 'fire-roads'
            nodes = 'nodes.csv'
            roads = 'roads.csv'
            start = 'd'
            exits = ['d']
            moves = 2
            [query]
            objective = 'probability'"""
        for name, query in [("a", 'nearest("p") < 4'), ("b", 'blocked["p"] or blocked["q"]')]:
            self.write(f"{name}.toml", [study, f"of = '{query}'"])
            self.sonde("run", f"{name}.toml")
        self.assert_same_results("a.h5", "b.h5")


if __name__ == "__main__":
    unittest.main()
