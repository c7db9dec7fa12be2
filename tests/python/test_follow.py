"""`sonde plan --follow` converses in JSON lines, and its log gives the same mission again."""

import json
import re
import subprocess
import unittest

from harness import PROGRAM, SondeTest
from manual import DOCS, save_files

PAGE = (DOCS / "follow.md").read_text(encoding="utf-8")
STUDY = """
[scenario]
kind = "survey"
sites = "sites.csv"
links = "links.csv"
start = "a"
moves = 4
sensor = [{attribute = "seep"}]
[model]
kind = "table"
worlds = "worlds.csv"
[query]
of = "count(seep)"
objective = "information"
[risk]
bound = "0.1 * reward"
"""
SITES = ["a", "=b", "c,1", "7"]
ASK = {"event": "ask"}


def arrived(place, **more):
    return {"event": "arrived", "place": place, **more}


def reading(value, **more):
    return {"event": "reading", "value": value, **more}


class Follow(SondeTest):
    def setUp(self):
        super().setUp()
        ids = [f'"{site}"' for site in SITES]
        self.write("study.toml", [STUDY])
        self.write("sites.csv", ["id", *ids])
        links = (f"{a},{b},{0.01 * (a != b)}" for a in ids for b in ids)
        self.write("links.csv", ["from,to,risk", *links])
        self.write("worlds.csv", [",".join(ids), "0,0,0,0", "0,1,0,0", "0,1,1,0", "0,1,1,1"])

    def follow(self, lines, *words):
        sent = [line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines]
        command = [PROGRAM, "plan", "study.toml", "--follow", *words]
        run = subprocess.run(command, cwd=self.folder, input=b"\n".join(sent), capture_output=True)
        self.assertEqual(run.returncode, 0, run.stderr)
        replies = [json.loads(line) for line in run.stdout.splitlines()]
        self.assertEqual(len(replies), len(lines))
        for reply in replies:
            reply.pop("seconds", None)
        return replies

    def assert_restarts_alike(self, events, *words):
        """Each event is sent to a new process, which must go on as one that heard them all."""
        log = self.folder / "log.csv"
        before = log.read_bytes() if log.exists() else b""
        words = ("--log", "log.csv", *words)
        whole = self.follow([line for event in events for line in (event, ASK)], *words)
        self.assertEqual([reply.get("error") for reply in whole], [None] * len(whole))
        log.write_bytes(before)
        for at, event in enumerate(events):
            self.assertEqual(self.follow([event], *words), [whole[2 * at]])
            self.assertEqual(self.follow([ASK], *words), [whole[2 * at + 1]])
        return whole[-1]

    def test_a_restart_after_any_event_changes_nothing(self):
        events = [arrived("=b"), reading(True), {"event": "departed", "place": "c,1"}]
        events += [{"event": "arrived"}, {"event": "missed"}, arrived("c,1"), arrived(7)]
        last = self.assert_restarts_alike([*events, reading("no", site=7)])
        self.assertAlmostEqual(last["risk"]["spent"], 0.03)
        once = json.loads(self.sonde("plan", "study.toml", "--log", "log.csv", "--json").stdout)
        self.assertEqual((once["risk"], once["answer"]), (last["risk"], last["answer"]))

    def test_a_crews_own_log_keeps_its_text_and_gains_columns(self):
        own = '\ufeffDive log\r\nStep;Site;Seep;note\r\n\r\n1;=b;yes;"two\r\nlines"'
        (self.folder / "log.csv").write_bytes(own.encode())
        last = self.assert_restarts_alike([arrived("c,1"), reading(0)])
        self.assertEqual((last["answer"], last["confidence"], last["step"]), (1, 1, 3))
        self.assertIn(b';1;=b;yes;"two\r\nlines"\n', (self.folder / "log.csv").read_bytes())

    def test_real_readings_survive_a_log_with_decimal_commas(self):
        self.write("worlds.csv", ['a,=b,"c,1",7', "0,0,0,0", "1.5,1.5,1.5,1.5"])
        self.write("log.csv", ["site;value", "=b;0,5"])
        sensor = "scenario.sensor=[{attribute='t', noise=2}]"
        words = ["--set", sensor, "--set", "query.of='sum(t)'"]
        self.assert_restarts_alike(
            [arrived("a"), reading(-1.234), arrived(7), reading(2.5e-7)], *words
        )

    def test_a_reading_that_may_be_late_needs_its_site(self):
        *_, unnamed, named, last = self.follow(
            [arrived("=b"), arrived("7"), reading(1), reading(1, site="=b"), reading(0)]
        )
        self.assertIn("could be 'seep at 7' or 'seep at =b'", unnamed["error"])
        self.assertTrue(named["ok"] and last["ok"])

    def test_a_risk_at_arrival_and_a_loss_are_kept(self):
        self.write("links.csv", ["from,to,risk", "a,=b,0.001", "=b,a,0.001"])
        events = [{"event": "departed", "place": "7"}, arrived(None, risk=0.3), {"event": "lost"}]
        last = self.assert_restarts_alike(events)
        self.assertEqual((last["risk"]["spent"], last["risk"]["known"]), (0.3, True))
        self.assertEqual(last["reason"], "failure")

    def test_a_change_of_query_is_kept(self):
        later = ["--set", "risk.bound=0.5", "--set", "next_query=[{of='any(seep)', after_moves=3}]"]
        self.assertEqual(self.assert_restarts_alike([{"event": "query"}], *later)["asking"], 1)

    def test_bad_lines_get_errors_and_change_nothing(self):
        bad = [
            b"",
            b"{",
            b"3",
            b"null",
            b'{"event":"\xff"}',
            b"[" * 60_000,
            b" " * 3_000_000 + b"{}",
        ]
        bad += [b'{"event":"ask","event":"ask"}', b'{"event":"reading","value":1e999}', {}, b"\0"]
        bad += [{"event": "go"}, arrived("nowhere"), arrived(""), arrived("7", risk=2)]
        bad += [arrived("7", plaec=1), reading(1), reading(2), reading(None), reading([0])]
        bad += [reading(0, site="7"), {"event": "query"}, {"event": "ask", "vehicle": "x"}]
        replies = self.follow([arrived("a"), ASK, *bad, {**ASK, "id": 9}], "--log", "log.csv")
        for line, reply in zip(bad, replies[2:], strict=False):
            self.assertEqual((reply["ok"], bool(reply["error"])), (False, True), line)
        self.assertEqual(replies[-1], {**replies[1], "id": 9})
        self.assertEqual(len((self.folder / "log.csv").read_text().splitlines()), 2)

    def test_replies_come_at_once_and_the_log_has_one_writer(self):
        command = [PROGRAM, "plan", "study.toml", "--follow", "--log", "log.csv", "--seconds", "60"]
        pipes = {name: subprocess.PIPE for name in ("stdin", "stdout", "stderr")}
        with subprocess.Popen(command, cwd=self.folder, text=True, **pipes) as vehicle:
            for line in (arrived("=b"), ASK):
                print(json.dumps(line), file=vehicle.stdin, flush=True)
                reply = json.loads(vehicle.stdout.readline())
            self.assertEqual((reply["cut_short"], reply["decided_by"]), (False, "planner"))
            self.assertIn("another run", self.sonde(*command[1:], status=2, input="").stderr)
            vehicle.kill()
        self.assertEqual(self.follow([ASK], "--log", "log.csv")[0]["risk"]["spent"], 0.01)

    def test_the_page_shows_a_real_conversation(self):
        save_files(DOCS / "tutorial.md", self.folder)
        words = re.search(r"^sonde plan study.toml --follow (.*)", PAGE, re.MULTILINE)[1].split()
        sent = [line.encode() for line in re.findall(r"^> (.*)", PAGE, re.MULTILINE)]
        shown = re.findall(r"^< (.*)", PAGE, re.MULTILINE)
        for reply, line in zip(self.follow(sent, *words), shown, strict=True):
            wanted = json.loads(line.replace(", ...", ""))
            self.assertEqual({key: reply[key] for key in wanted}, wanted)
        log = re.search(r'```csv title="log.csv"\n(.*?)```', PAGE, re.DOTALL)[1]
        self.assertEqual((self.folder / "log.csv").read_text(), log)


if __name__ == "__main__":
    unittest.main()
