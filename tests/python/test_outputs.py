"""Every command that writes meets a full disk, a closed folder, a rival, and its own input.

The tests run in a mount namespace of their own, if the system gives one, so that the disk can be
a small tmpfs. SONDE_ROUNDS sets how many amounts of free room each command is given.
"""

import fcntl
import json
import math
import os
import shutil
import subprocess
import sys
import unittest

from harness import PROGRAM, SondeTest

ROUNDS = int(os.environ.get("SONDE_ROUNDS", 2))
PRIVATE_MOUNTS = ["unshare", "--map-root-user", "--mount"]
PAGE = 4096

RUN = ("run", "study.toml", "--threads", 1)
SHARDS = ("study.shard-1-of-2.h5", "study.shard-2-of-2.h5")
FIT = ("fit", "soil.csv", "--inputs", "x", "--threads", 1, "--overwrite")
FOLLOW = ("plan", "study.toml", "--case", 1, "--follow", "--log")
EVENT = json.dumps({"event": "arrived", "place": "=b"}) + "\n"

# The file in out/ that each writes last, and its words.
WRITERS = [
    ("new.h5", (*RUN, "--out", "out/new.h5")),
    ("old.h5", (*RUN, "--out", "out/old.h5", "--overwrite")),
    ("old.h5", (*RUN, "--out", "out/old.h5", "--resume", "--seed", 5, "--trials", 900)),
    ("part.h5", (*RUN, "--out", "out/part.h5", "--shard", "1/2")),
    ("old.h5", ("merge", *SHARDS, "--out", "out/old.h5", "--overwrite")),
    ("routes.geojson", ("export", SHARDS[0], "--out", "out", "--overwrite")),
    ("reproduction.html", ("report", SHARDS[0], "--out", "out/reproduction.html")),
    ("filled.csv", (*FIT, "--out", "out/filled.csv")),
    ("model.toml", (*FIT, "--save", "out/model.toml")),
    ("study.toml", ("init", "survey", "out")),
    ("next.geojson", ("plan", "study.toml", "--out", "out/next.geojson")),
    ("log.csv", (*FOLLOW, "out/log.csv")),
    ("fire-escape.h5", ("reproduce", "fire-escape", "--trials", 2, "--threads", 1, "--out", "out")),
]


class Outputs(SondeTest):
    def setUp(self):
        super().setUp()
        self.out = self.folder / "out"
        self.out.mkdir()
        self.write("soil.csv", ["x,zinc", *(f"{x},{math.sin(x / 2):.2f}" for x in range(12))])
        for number in (1, 2):
            self.sonde(*RUN, "--shard", f"{number}/2")
        self.sonde(*RUN, "--seed", 5, "--trials", 5, "--out", "out/old.h5")
        self.sonde("export", "out/old.h5", "--out", "out")
        self.sonde("report", "out/old.h5", "--out", "out/reproduction.html")
        self.write("out/model.toml", ["# An earlier model."])
        self.write("out/log.csv", ["to"])
        self.earlier = self.files()

    def files(self):
        return {path.name: path.read_bytes() for path in self.out.iterdir() if path.is_file()}

    def restore(self):
        for path in self.out.iterdir():
            path.unlink()
        for name, contents in self.earlier.items():
            (self.out / name).write_bytes(contents)

    def leave_room(self, pages):
        subprocess.run(["mount", "-o", "remount,size=16m", self.out], check=True)
        self.restore()
        size = shutil.disk_usage(self.out).used + pages * PAGE
        subprocess.run(["mount", "-o", f"remount,size={size}", self.out], check=True)

    def attempt(self, words, launcher=()):
        command = [*launcher, PROGRAM, *map(str, words)]
        return subprocess.run(
            command, cwd=self.folder, input=EVENT, capture_output=True, encoding="utf-8"
        )

    def assert_refused(self, run, cause):
        self.assertIn(run.returncode, (1, 2), run.stderr)
        self.assertRegex(run.stderr, f": out/.*{cause}")
        self.assertNotIn(".sonde-", run.stderr)

    def assert_nothing_lost(self, words):
        """A campaign may have published a checkpoint, and a log may have gained empty columns."""
        now = self.files()
        for name in now.keys() | self.earlier.keys():
            if now.get(name) == self.earlier.get(name):
                continue
            if name == "log.csv":
                self.assertRegex(now[name], rb"\A[a-z,]*,to\n\Z")
                continue
            self.assertTrue(words[0] in ("run", "reproduce") and name.endswith(".h5"), name)
            trials = self.tables(f"out/{name}")["trials"]["trial"]
            self.assertGreaterEqual(len(trials), 20 if "--resume" in words else 0)

    def test_a_full_disk(self):
        if "SONDE_PRIVATE_MOUNTS" not in os.environ:
            self.skipTest("this system gives no mount namespace")
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=16m", "small", self.out], check=True)
        self.addCleanup(subprocess.run, ["umount", self.out])
        for _, words in WRITERS:
            self.leave_room(4000)
            self.assertEqual(self.attempt(words).returncode, 0, words)
            written = [
                data for name, data in self.files().items() if data != self.earlier.get(name)
            ]
            pages = sum(-(-len(data) // PAGE) for data in written)
            for room in {(pages - 1) * turn // (ROUNDS - 1) for turn in range(ROUNDS)}:
                with self.subTest(words=words, room=room):
                    self.leave_room(room)
                    self.assert_refused(self.attempt(words), "No space left on device")
                    self.assert_nothing_lost(words)

    def test_a_folder_that_may_not_be_written(self):
        unprivileged = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"]
        self.out.chmod(0o555)
        self.addCleanup(self.out.chmod, 0o755)
        for _, words in WRITERS:
            with self.subTest(words=words):
                run = self.attempt(words, unprivileged if os.geteuid() == 0 else ())
                self.assert_refused(run, "Permission denied")
                self.assertEqual(self.files(), self.earlier)
        launcher = unprivileged if os.geteuid() == 0 else ()
        run = self.attempt(("reproduce", "fire-escape", "--out", "out/new"), launcher)
        self.assertEqual(run.stderr, "sonde: out/new: cannot write: Permission denied\n")
        self.out.chmod(0)
        run = self.attempt(("export", SHARDS[0], "--out", "out/new"), launcher)
        self.assertEqual(run.stderr, "sonde: out/new: cannot use it: Permission denied\n")

    def test_a_file_that_another_run_is_writing(self):
        for name, words in WRITERS:
            lock = self.out / f".{name}.sonde-lock"
            with self.subTest(words=words), lock.open("w") as held:
                fcntl.flock(held, fcntl.LOCK_EX)
                run = self.attempt(words)
                lock.unlink()
                self.assert_refused(run, "another run")
                self.assertEqual(self.files(), self.earlier)

    def test_an_output_that_is_an_input(self):
        self.out = self.folder
        before = self.files()
        for words in (
            (*RUN, "--overwrite", "--out", "worlds.csv"),
            (*RUN, "--resume", "--out", "study.toml"),
            ("merge", *SHARDS, "--overwrite", "--out", SHARDS[1]),
            ("export", SHARDS[0], "--overwrite", "--out", SHARDS[0]),
            ("report", SHARDS[0], "--out", SHARDS[0]),
            (*FIT, "--out", "./soil.csv"),
            (*FIT, "--save", "soil.csv"),
            ("init", "survey"),
            ("plan", "study.toml", "--out", "nodes.csv"),
            (*FOLLOW, "study.toml"),
            (*FOLLOW, "roads.csv"),
            (*FOLLOW, "nodes.csv"),
            ("reproduce", "fire-escape", "--report", "study.toml"),
        ):
            with self.subTest(words=words):
                run = self.attempt(words)
                self.assertEqual(run.returncode, 2, run.stderr)
                self.assertEqual(self.files(), before)

    def test_a_full_standard_output(self):
        with open("/dev/full", "w") as full:
            command = [PROGRAM, "summary", self.out / "old.h5"]
            run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
        self.assertEqual(run.returncode, 1)
        self.assertIn("cannot write to standard output", run.stderr)


if __name__ == "__main__":
    if "SONDE_PRIVATE_MOUNTS" not in os.environ:
        probe = [*PRIVATE_MOUNTS, "mount", "-t", "tmpfs", "small", "/tmp"]
        if subprocess.run(probe, capture_output=True).returncode == 0:
            os.environ["SONDE_PRIVATE_MOUNTS"] = "1"
            os.execvp("unshare", [*PRIVATE_MOUNTS, sys.executable, "-B", *sys.argv])
    unittest.main()
