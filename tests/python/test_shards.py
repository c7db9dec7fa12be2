"""Shards merge into the file that one process writes, and nothing else merges."""

import json
import os
import resource
import shutil
import signal
import unittest

import h5py
from cluster import ClusterTest
from harness import TABLES

RUN = ("run", "study.toml")
NAMES = [f"study.shard-{number}-of-3.h5" for number in (1, 2, 3)]


class Shards(ClusterTest):
    def run_shards(self, *words):
        for number in (1, 2, 3):
            self.sonde(*RUN, "--shard", f"{number}/3", *words)

    def refusal(self, *words, out="all.h5"):
        before = {path: path.read_bytes() for path in self.folder.iterdir()}
        message = self.sonde("merge", *words, "--out", out, status=2).stderr
        self.assertEqual({path: path.read_bytes() for path in self.folder.iterdir()}, before)
        return message

    def test_three_shards_merge_into_one_run_which_can_be_extended(self):
        words = ("--set", "replays=900", "--resume", "--trials")
        for name in (*NAMES, "study.h5"):  # Resuming turns these crashes into errors.
            shard = ("--shard", f"{NAMES.index(name) + 1}/3") if name in NAMES else ()
            self.sonde(*RUN, *shard, *words, 2500)
            self.cut_short(name)
            self.write(f".{name}.sonde-crashes", ["5 11", "4000 6", "9999 8"])
            self.sonde(*RUN, *shard, *words, 2500)
        self.sonde("merge", NAMES[2], NAMES[0], NAMES[1], "--out", "all.h5")
        self.assertEqual(list(self.tables("all.h5")["errors"]["trial"]), [1, 1000, 2499])
        self.assert_identical("all.h5", "study.h5")
        for name in ("all.h5", "study.h5"):
            self.sonde(*RUN, *words, 2600, "--out", name)
        self.assert_identical("all.h5", "study.h5")

    def test_builds_for_other_vector_instructions_may_join_in_and_are_named(self):
        def levels(name, new=None):
            with h5py.File(self.folder / name, "r+") as file:
                if new:
                    file.attrs["levels"] = new
                return list(file.attrs["levels"])

        self.run_shards()
        (own,) = levels(NAMES[0])
        self.assertRegex(own, "^(native on .+|x86-64|x86-64-v3|armv8-a)$")
        self.assertNotIn("Builds", self.sonde("merge", *NAMES, "--out", "all.h5").stderr)
        levels(NAMES[1], ["z80"])
        mixed = f"played these missions ({own}; z80)"
        self.assertIn(mixed, self.sonde("merge", *NAMES, "--out", "study.h5").stderr)
        self.assertIn(mixed, self.sonde("summary", "study.h5", "--format", "csv").stderr)
        summary = json.loads(self.sonde("summary", "study.h5", "--json").stdout)
        self.assertEqual(summary["levels"], [own, "z80"])
        self.assertIn(mixed, summary["notes"][0])
        self.sonde("report", "study.h5")
        page = (self.folder / "study.html").read_text(encoding="utf-8")
        self.assertTrue(mixed in page and "same worlds" not in page)
        self.assertEqual(levels("study.h5"), [own, "z80"])

        levels("study.h5", ["z80"])
        both = self.sonde("summary", "all.h5", "study.h5").stdout
        self.assertIn(mixed, both)
        self.assertNotIn("same worlds", both)
        self.assertIn("same worlds", self.sonde(*RUN, "--resume").stdout)  # It plays nothing.
        self.assertIn(mixed, self.sonde(*RUN, "--resume", "--trials", 61).stdout)

    def cut_short(self, name):
        with h5py.File(self.folder / name, "r+") as file:
            for table in TABLES:
                for column in file[table].values():
                    column.resize((0,))

    def test_a_shard_is_readable_and_says_what_it_is(self):
        run = self.sonde(*RUN, "--shard", "2/3", "--trials", 7)
        self.assertIn("2 trials, seed 4. This is shard 2/3 of a campaign of 7", run.stdout)
        self.assertEqual(set(self.tables(NAMES[1])["trials"]["trial"]), {2, 3})
        summary = json.loads(self.sonde("summary", NAMES[1], "--json").stdout)
        self.assertIn('"shard": 2, "shards": 3', json.dumps(summary))
        self.sonde("report", NAMES[1])
        self.sonde("export", NAMES[1])
        self.sonde(*RUN, "--shard", "1/3", "--trials", 7)
        self.assertIn("sonde merge", self.sonde("summary", *NAMES[:2]).stdout)

    def test_a_shard_resumes_only_as_itself(self):
        self.sonde(*RUN, "--shard", "2/3")
        for words in ([], ["--shard", "1/3"], ["--shard", "2/3", "--trials", 61]):
            run = self.sonde(*RUN, "--resume", "--out", NAMES[1], *words, status=2)
            self.assertIn("it holds shard 2/3 of 60 trials", run.stderr)

    def test_bad_requests_are_refused(self):
        for text in ("0/3", "4/3", "1", "1/", "/3", "1/3x", "1/0", "a/b", "1/" + "9" * 30):
            self.assertIn("from 1 to N", self.sonde(*RUN, "--shard", text, status=2).stderr)
        self.assertIn("has 60", self.sonde(*RUN, "--shard", "1/61", status=2).stderr)
        run = self.sonde(*RUN, "--shard", "1/3", "--precision", 0.1, status=2)
        self.assertIn("--precision needs", run.stderr)
        self.assertEqual(list(self.folder.glob("*.h5")), [])

    def test_shards_that_do_not_make_one_campaign_are_refused(self):
        self.run_shards()
        for words, cause in (
            (("3/3", "--seed", 5), "seed was 4"),
            (("3/3", "--trials", 61), "trials was 60"),
            (("3/3", "--set", "scenario.speed=2"), "speed"),
            (("3/4",), "shards was 3"),
            (("2/3",), f"overlaps {NAMES[1]}"),
        ):
            self.sonde(*RUN, "--out", "odd.h5", "--overwrite", "--shard", *words)
            self.assertIn(cause, self.refusal(*NAMES[:2], "odd.h5"))
        shutil.copy(self.folder / NAMES[2], self.folder / "odd.h5")
        with h5py.File(self.folder / "odd.h5", "r+") as file:
            file.attrs["sonde_version"] = "0.0.1"
        self.assertIn("version", self.refusal(*NAMES[:2], "odd.h5"))
        self.assertIn("missing: 1-2.", self.refusal(NAMES[2]))
        self.cut_short(NAMES[2])
        self.assertIn("missing: 2; and these unfinished: 3", self.refusal(NAMES[0], NAMES[2]))
        self.write("worlds.csv", ["p,q,r,s", "0,0,0,0", "1,1,0,0"])
        self.sonde(*RUN, "--shard", "3/3", "--overwrite")
        self.assertIn("'worlds.csv' has changed", self.refusal(*NAMES))
        self.sonde(*RUN)
        self.assertIn("whole campaign", self.refusal("study.h5"))

    def test_merging_loses_no_file_and_leaves_no_half_of_one(self):
        self.run_shards("--trials", 3000)
        (self.folder / "link.h5").symlink_to(NAMES[1])
        self.assertIn("one of the shards", self.refusal(*NAMES, "--overwrite", out="link.h5"))
        self.assertIn("never replaced", self.refusal(*NAMES, "--overwrite", out="study.toml"))
        limit = (self.folder / NAMES[0]).stat().st_size + 1000

        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        self.sonde("merge", *NAMES, "--out", "all.h5", status=1, preexec_fn=limit_files)
        self.assertEqual(list(self.folder.glob("*all.h5*")), [])
        self.sonde("merge", *NAMES, "--out", "all.h5")
        self.assertIn("--overwrite", self.refusal(*NAMES))
        self.sonde("merge", *NAMES, "--out", "all.h5", "--overwrite")

    def test_jobs_in_an_allocation_are_not_taken_for_ranks(self):
        job = {"SLURM_JOB_ID": "7", "SLURM_NTASKS": "4", "SLURM_PROCID": "1"}
        step = job | {"SLURM_STEP_NUM_TASKS": "4", "PMIX_RANK": "1"}
        for words, variables in (
            ((), job),
            (("--shard=2/4",), step),
            ((), step | {"SONDE_MPI": "off"}),
        ):
            run = self.sonde(*RUN, "--overwrite", *words, env=os.environ | variables)
            self.assertIn("Ran ", run.stderr)

    def test_the_manuals_job_array(self):
        self.ask_for_text_and_regret()
        for number in "1234":
            self.run_script("shards.sh", SLURM_ARRAY_TASK_ID=number, SLURM_CPUS_PER_TASK="1")
        self.run_script("merge.sh")
        self.sonde(*RUN, "--out", "one.h5")
        self.assert_identical("study.h5", "one.h5")


if __name__ == "__main__":
    unittest.main()
