"""Ranks write the file that one process writes, whatever befalls them.

mpirun listens on every interface, so it runs in a network namespace that has only loopback.
"""

import os
import resource
import shlex
import shutil
import signal
import subprocess
import time
import unittest
from pathlib import Path

import h5py
from cluster import ClusterTest
from harness import MISSIONS_PER_TRIAL, PROGRAM, STUDY

BUILD = Path(PROGRAM).parent
BRITTLE = BUILD / "brittle_sonde"
CONFINED = ["unshare", "-n" if os.geteuid() == 0 else "-rn"]
CONFINED += ["sh", "-c", 'PATH=$PATH:/usr/sbin ip link set lo up && exec "$@"', "sh"]
MPIRUN = [*CONFINED, "mpirun", "--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
MPIRUN += shlex.split("--mca pml ob1 --mca btl self,vader --mca oob_tcp_if_include lo")
MPIRUN += ["--mca", "odls_base_sigkill_timeout", "0"]  # Or each failure takes two seconds.
RUN = (PROGRAM, "run", "study.toml")

resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


class WithoutMpirun(ClusterTest):
    def test_other_commands_are_refused_once_under_each_launcher(self):
        for rank, size in (
            ("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
            ("PMI_RANK", "PMI_SIZE"),
            ("PMIX_RANK", "SLURM_STEP_NUM_TASKS"),
        ):
            first, other = (os.environ | {rank: number, size: "4"} for number in "03")
            run = self.sonde("calibrate", "study.toml", status=2, env=first)
            self.assertIn("one of 4 ranks", run.stderr)
            self.assertEqual(self.sonde("calibrate", "study.toml", env=other).stderr, "")

    def test_a_build_without_mpi_refuses_to_be_a_rank(self):
        self.write("libsonde_mpi.so", ["It is found first, and cannot be loaded."])
        variables = {"LD_LIBRARY_PATH": str(self.folder), "PMI_RANK": "0", "PMI_SIZE": "2"}
        run = self.sonde(*RUN[1:], status=2, env=os.environ | variables)
        self.assertIn("Sonde has no MPI", run.stderr)
        self.assertEqual(list(self.folder.glob("*.h5")), [])


class Ranks(ClusterTest):
    @classmethod
    def setUpClass(cls):
        if not (BUILD / "libsonde_mpi.so").exists() or not shutil.which("mpirun"):
            raise unittest.SkipTest("there is no MPI")
        if subprocess.run([*CONFINED, "true"]).returncode != 0:
            raise unittest.SkipTest("no network namespace can be made to confine mpirun")

    def start(self, *words):
        process = subprocess.Popen(
            [*MPIRUN, *map(str, words)],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
        )
        self.enterContext(process)
        self.addCleanup(process.terminate)
        return process

    def mpirun(self, *words, status=0):
        process = self.start(*words)
        output = process.communicate(timeout=120)[0]
        self.assertEqual(process.returncode, status, output)
        return output

    def missions(self):
        if not (self.folder / "study.h5").exists():
            return 0
        with h5py.File(self.folder / "study.h5") as file:
            return len(file["trials/trial"])

    def signal_a_rank(self, ranks, rank, number):
        before = self.missions()
        note = ("sh", "-c", 'echo $$ > pid$OMPI_COMM_WORLD_RANK; exec "$@"', "sh")
        process = self.start("-n", ranks, *note, *RUN, "--resume", "--trials", 10**9)
        while self.missions() == before:
            self.assertIsNone(process.poll())
            time.sleep(0.02)
        os.kill(int((self.folder / f"pid{rank}").read_text()), number)
        output = process.communicate(timeout=120)[0]
        self.assertNotEqual(process.returncode, 0)
        return output

    def test_four_ranks_write_what_one_process_does(self):
        self.ask_for_text_and_regret()
        words = ("--trials", 2000, "--set", "replays=20")
        output = self.mpirun("-n", 4, *RUN, *words)
        self.assertEqual(output.count("2000 trials, seed 4"), 1)
        self.assertIn(f"4 ranks, with {max(4, len(os.sched_getaffinity(0)))} threads", output)
        self.sonde(*RUN[1:], *words, "--out", "one.h5")
        self.assert_identical("study.h5", "one.h5")

    def test_ranks_run_to_a_precision(self):
        words = ("--precision", 0.02)
        self.assertIn("was reached", self.mpirun("-n", 2, *RUN, *words, "--threads", 2))
        self.sonde(*RUN[1:], *words, "--out", "one.h5")
        self.assert_identical("study.h5", "one.h5")

    def test_killing_or_stopping_a_rank_loses_nothing_that_resuming_cannot_make(self):
        self.signal_a_rank(3, 0, signal.SIGKILL)
        self.signal_a_rank(2, 1, signal.SIGKILL)
        output = self.signal_a_rank(2, 1, signal.SIGTERM)
        self.assertIn(f"interrupted. study.h5 holds {self.missions()} of", output)
        trials = self.missions() // MISSIONS_PER_TRIAL + 50
        self.mpirun("-n", 4, *RUN, "--resume", "--trials", trials)
        self.assertEqual(list(self.folder.glob(".*")), [])
        self.sonde(*RUN[1:], "--trials", trials, "--out", "one.h5")
        self.assert_same_results("study.h5", "one.h5")

    def test_a_crash_on_any_rank_saves_what_is_finished_and_is_got_past(self):
        self.write("study.toml", [STUDY.replace('"random"', '"brittle"', 1)])
        sound = ("-n", 1, BRITTLE, *RUN[1:], "--resume", "--threads", 1, "--trials", 40)
        brittle = (*sound[:2], "env", "CRASH_AT=3", *sound[2:])
        for crashes, ranks in enumerate([(*sound, ":", *brittle), (*brittle, ":", *sound)], 1):
            process = self.start(*ranks)
            self.assertIn("a mission crashed", process.communicate(timeout=120)[0])
            self.assertEqual(len(self.tables()["errors"]["cause"]), crashes)
        with open(self.folder / ".study.h5.sonde-crashes", "a") as log:  # As if never saved.
            log.writelines(f"{mission} 11\n" for mission in range(150, 160))
        self.mpirun(*sound, ":", *sound)
        self.assertEqual(self.missions(), 160)
        self.assertEqual(len(self.tables()["errors"]["cause"]), 12)

    def test_bad_input_and_ranks_that_differ_get_one_message(self):
        first = ("-n", 1, *RUN, ":", "-n", 1)
        library = next(BUILD.glob("libsonde.so.*"))
        (self.folder / library.name).write_bytes(library.read_bytes() + b"\0")
        for words, cause in (
            (("-n", 2, *RUN, "--set", "sead=1"), "sead"),
            (("-n", 2, *RUN, "--trails", 1), "--trials"),
            ((*first, *RUN, "--seed", 5), "seed was 4 and is now 5"),
            ((*first, *RUN[:2], "absent.toml"), "on rank 1: absent.toml"),
            ((*first, "env", f"LD_LIBRARY_PATH=.:{BUILD}", *RUN), "another build"),
        ):
            output = self.mpirun(*words, status=2)
            self.assertEqual(output.count("sonde: "), 1, output)
            self.assertIn(cause, output)
        self.assertEqual(list(self.folder.glob("*.h5")), [])

    def test_a_rank_that_cannot_join_ends_the_job(self):
        self.write("libsonde_mpi.so", ["It is found first, and cannot be loaded."])
        output = self.mpirun(
            "-n", 1, *RUN, ":", "-n", 1, "env", "LD_LIBRARY_PATH=.", *RUN, status=2
        )
        self.assertRegex(output, "On rank 1:\n.*Sonde has no MPI")

    def test_the_manuals_job(self):
        self.write("srun", ["#!/bin/sh", f'shift 3; exec {shlex.join(MPIRUN)} -n 2 "$@"'])
        (self.folder / "srun").chmod(0o755)
        self.run_script("ranks.sh", SLURM_CPUS_PER_TASK="1")
        self.assertEqual(self.missions(), 60 * MISSIONS_PER_TRIAL)


if __name__ == "__main__":
    unittest.main(verbosity=2)
