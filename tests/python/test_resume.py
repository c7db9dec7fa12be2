"""However a campaign is spread over threads or cut short, it ends with the same results."""

import resource
import signal
import subprocess
import time
import unittest

import h5py
from harness import MISSIONS_PER_TRIAL, PROGRAM, SondeTest

RESUME = ("run", "study.toml", "--resume")


class Resume(SondeTest):
    def start_endless_run(self):
        process = subprocess.Popen(
            [PROGRAM, *RESUME, "--trials", "1000000000"],
            cwd=self.folder,
            stderr=subprocess.PIPE,
            text=True,
        )
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def missions(self):
        if not (self.folder / "study.h5").exists():
            return 0
        with h5py.File(self.folder / "study.h5") as file:
            return len(file["trials/trial"])

    def wait_until(self, condition, process):
        while not condition():
            self.assertIsNone(process.poll())
            time.sleep(0.001)

    def hidden_files(self):
        return list(self.folder.glob(".*"))

    def assert_resumes_to_an_unbroken_run(self):
        stored = self.tables()
        self.assertEqual(stored["trials"]["moves"].sum(), len(stored["moves"]["step"]))
        trials = self.missions() // MISSIONS_PER_TRIAL + 50
        self.sonde(*RESUME, "--trials", trials)
        self.assertEqual(self.hidden_files(), [])
        self.sonde("run", "study.toml", "--trials", trials, "--out", "unbroken.h5")
        self.assert_same_results("study.h5", "unbroken.h5")
        times = stored["trials"]["cpu_seconds"]  # They would differ if a trial had run again.
        self.assertEqual(list(self.tables()["trials"]["cpu_seconds"][: len(times)]), list(times))

    def test_threads_change_nothing(self):
        for threads in (1, 2, 5):
            words = ("--trials", 3000, "--threads", threads, "--out", f"{threads}.h5")
            self.sonde("run", "study.toml", *words)
        self.assert_same_results("1.h5", "2.h5")
        self.assert_same_results("1.h5", "5.h5")

    def test_sigkill_at_any_moment_leaves_a_file_that_opens_and_resumes(self):
        def more_is_published():
            return self.missions() > before

        copy = self.folder / ".study.h5.sonde-copy"
        moments = [
            ((self.folder / ".study.h5.sonde-draft").exists, 0),
            (more_is_published, 0),
            (lambda: copy.exists() or more_is_published(), 0),
            (lambda: True, 0.2),
            (more_is_published, 0.1),
        ]
        for condition, delay in moments:
            before = self.missions()
            process = self.start_endless_run()
            self.wait_until(condition, process)
            time.sleep(delay)
            process.kill()
            process.wait()
            self.assertGreaterEqual(self.missions(), before)
        self.assert_resumes_to_an_unbroken_run()

    def test_ctrl_c_and_sigterm_keep_finished_trials_and_say_how_to_go_on(self):
        for number in (signal.SIGINT, signal.SIGTERM):
            before = self.missions()
            process = self.start_endless_run()
            self.wait_until(lambda before=before: self.missions() > before, process)
            process.send_signal(number)
            message = process.communicate()[1]
            self.assertEqual(process.returncode, 1)
            self.assertIn(f"holds {self.missions()} of", message)
            self.assertIn("--resume", message)
            self.assertEqual(self.hidden_files(), [])
        self.assertIn("Unfinished", self.sonde("summary", "study.h5").stdout)
        self.assert_resumes_to_an_unbroken_run()

    def test_a_signal_from_another_process_is_not_blamed_on_a_mission(self):
        process = self.start_endless_run()
        resource.prlimit(process.pid, resource.RLIMIT_CORE, (0, 0))
        self.wait_until(self.missions, process)
        process.send_signal(signal.SIGABRT)
        self.assertNotIn("crashed", process.communicate()[1])
        self.assertEqual(process.returncode, -signal.SIGABRT)
        self.assert_resumes_to_an_unbroken_run()

    def test_a_second_run_on_one_file_is_refused(self):
        self.wait_until((self.folder / "study.h5").exists, self.start_endless_run())
        self.assertIn("another run", self.sonde(*RESUME, status=2).stderr)

    def test_running_out_of_room_keeps_the_last_checkpoint(self):
        self.sonde(*RESUME)
        limit = (self.folder / "study.h5").stat().st_size + 200_000

        def limit_files():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

        run = self.sonde(*RESUME, "--trials", 10**9, status=1, preexec_fn=limit_files)
        self.assertIn("study.h5: cannot write results: File too large", run.stderr)
        self.assertEqual(self.hidden_files(), [])
        self.assert_resumes_to_an_unbroken_run()

    def test_a_change_is_named_and_the_results_are_left_alone(self):
        self.sonde("run", "study.toml")
        before = (self.folder / "study.h5").read_bytes()
        self.assertIn("--overwrite", self.sonde("run", "study.toml", status=2).stderr)
        self.assertIn("seed was 4", self.sonde(*RESUME, "--seed", 5, status=2).stderr)
        self.assertIn("speed", self.sonde(*RESUME, "--set", "scenario.speed=2", status=2).stderr)
        self.write("worlds.csv", ["p,q,r,s", "0,0,0,0", "1,1,0,0"])
        self.assertIn("'worlds.csv' has changed", self.sonde(*RESUME, status=2).stderr)
        self.assertEqual((self.folder / "study.h5").read_bytes(), before)


if __name__ == "__main__":
    unittest.main()
