"""A run or a merge may be killed at any moment. SONDE_ROUNDS sets how many kills each gets."""

import ctypes
import os
import random
import struct
import subprocess
import time
import unittest

import numpy as np
from cluster import ClusterTest
from harness import PROGRAM, SondeTest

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


class Order(SondeTest):
    """What a kill can leave is what the folder holds after each of its changes."""

    def changes(self, *words):
        """In order, the files that the command removes ("-name") and puts in place ("+name")."""
        moved_to, deleted = 0x80, 0x200
        libc = ctypes.CDLL(None)
        with os.fdopen(libc.inotify_init1(os.O_NONBLOCK), "rb", buffering=0) as watch:
            libc.inotify_add_watch(watch.fileno(), bytes(self.folder), moved_to | deleted)
            self.sonde(*words)
            events = watch.read()
        changes = []
        while events:
            _, kind, _, size = struct.unpack_from("iIII", events)
            changes.append("+-"[kind == deleted] + events[16 : 16 + size].rstrip(b"\0").decode())
            events = events[16 + size :]
        return [change for change in changes if not change.endswith("-lock")]

    def test_old_files_all_go_before_a_new_one_comes(self):
        self.sonde("run", "study.toml", "--trials", 2)
        self.write("soil.csv", ["x,zinc", *(f"{x},{x * x % 7}.5" for x in range(12))])
        for words, files in (
            (("export", "study.h5", "--out", "."), 6),
            (("fit", "soil.csv", "--inputs", "x", "--threads", 1, "--save", "model.toml"), 2),
        ):
            self.sonde(*words)
            signs = "".join(change[0] for change in self.changes(*words, "--overwrite"))
            self.assertEqual(signs, "-" * files + "+" * files)

    def test_a_crash_log_goes_before_its_results(self):
        run = ("run", "study.toml", "--trials", 2)
        self.sonde(*run, "--shard", "1/1", "--out", "part.h5")
        for words in (
            (*run, "--resume"),
            (*run, "--overwrite"),
            ("merge", "part.h5", "--overwrite"),
        ):
            self.write(".out.h5.sonde-crashes", ["1 11"])
            changes = self.changes(*words, "--out", "out.h5")
            self.assertEqual(changes[:2], ["-.out.h5.sonde-crashes", "+out.h5"])
            self.assertEqual(len(self.tables("out.h5")["errors"]["cause"]), 0)


if __name__ == "__main__":
    unittest.main()
