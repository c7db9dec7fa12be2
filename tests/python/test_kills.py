"""A run or a merge may be killed at any moment. SONDE_ROUNDS sets how many kills each gets."""

import os
import random
import subprocess
import time
import unittest

import numpy as np
from cluster import ClusterTest
from harness import PROGRAM

ROUNDS = int(os.environ.get("SONDE_ROUNDS", 4))
RUN = ("run", "study.toml", "--trials", 1500, "--threads", 2, "--resume")


class Kills(ClusterTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(1)
        self.out = self.folder / "out.h5"

    def timed(self, *words):
        start = time.monotonic()
        self.sonde(*words)
        return time.monotonic() - start

    def draft_size(self, kind):
        try:
            return (self.folder / f".out.h5.sonde-{kind}").stat().st_size
        except FileNotFoundError:
            return -1

    def kill(self, words, moment, most_delay):
        """Kills the command within `most_delay` of the moment. Returns the missions seen first."""
        with subprocess.Popen(
            [PROGRAM, *map(str, words), "--out", "out.h5"],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        ) as process:
            while process.poll() is None and not moment():
                time.sleep(0.0001)
            time.sleep(self.random.uniform(0, most_delay))
            # Opening holds the file through a rename over it, where making a link can fail.
            published = self.out.open("rb") if self.out.exists() else None
            process.kill()
        if published is None:
            return 0
        with published:
            (self.folder / "seen.h5").write_bytes(published.read())
        return len(self.tables("seen.h5")["trials"]["trial"])

    def assert_holds_whole_missions(self, whole, least):
        self.sonde("summary", "out.h5")
        tables = self.tables("out.h5")
        self.assertGreaterEqual(len(tables["trials"]["trial"]), least)
        self.assertEqual(tables["trials"]["moves"].sum(), len(tables["moves"]["step"]))
        for table, columns in tables.items():
            for name in columns.keys() - {"cpu_seconds"}:
                values = columns[name]
                np.testing.assert_array_equal(values, whole[table][name][: len(values)], name)

    def assert_finished_and_tidy(self):
        self.assert_identical("out.h5", "whole.h5")
        self.assertEqual(list(self.folder.glob(".*")), [])

    def test_a_killed_run_keeps_what_it_published_and_resumes(self):
        duration = self.timed(*RUN, "--out", "whole.h5")
        whole = self.tables("whole.h5")
        size = (self.folder / "whole.h5").stat().st_size
        moments = [
            (lambda: self.draft_size("lock") >= 0, 0.02),
            (lambda: self.draft_size("copy") >= 0, 0.002),
            (lambda: True, duration),
            (lambda: self.draft_size("draft") > 0.8 * size, 0.01),
        ]
        for turn in range(ROUNDS):
            self.out.unlink(missing_ok=True)
            seen = 0
            if self.random.random() < 0.5:  # The run that is killed is itself a resumption.
                self.sonde(*RUN[:3], 300, "--out", "out.h5")
                seen = len(self.tables("out.h5")["trials"]["trial"])
            seen = max(seen, self.kill(RUN, *moments[turn % len(moments)]))
            if seen or self.out.exists():
                self.assert_holds_whole_missions(whole, seen)
            self.sonde(*RUN, "--out", "out.h5")
            self.assert_finished_and_tidy()

    def test_a_killed_merge_leaves_the_old_file_or_the_new(self):
        shards = [self.folder / f"study.shard-{number}-of-3.h5" for number in (1, 2, 3)]
        for number in (1, 2, 3):
            self.sonde(*RUN, "--shard", f"{number}/3")
        self.sonde("run", "study.toml", "--seed", 5)
        kept = {path: path.read_bytes() for path in shards}
        earlier = (self.folder / "study.h5").read_bytes()
        merge = ("merge", *shards, "--overwrite")
        duration = self.timed(*merge, "--out", "whole.h5")
        size = (self.folder / "whole.h5").stat().st_size
        moments = [
            (lambda: self.draft_size("lock") >= 0, 0.005),
            (lambda: True, duration),
            (lambda: self.draft_size("draft") >= size, 0),
            (lambda: self.draft_size("draft") >= size, 0.003),
        ]
        for turn in range(ROUNDS):
            self.out.write_bytes(earlier)
            self.kill(merge, *moments[turn % len(moments)])
            self.sonde("summary", "out.h5")
            if self.out.read_bytes() != earlier:
                self.assert_identical("out.h5", "whole.h5")
            self.sonde(*merge, "--out", "out.h5")
            self.assert_finished_and_tidy()
        self.assertEqual({path: path.read_bytes() for path in shards}, kept)


if __name__ == "__main__":
    unittest.main()
