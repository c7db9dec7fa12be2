"""The logs that `sonde plan` reads, as crews keep them."""

import unittest

from test_plan import PlanTest


class Logs(PlanTest):
    def test_layouts_agree(self):
        self.use_line()
        logs = (
            ["site,value", "b,1.5", "e,", "b,2"],
            ["site,value,notes", "b,1.5,", ",,weather day", "e,,", "b,2,"],
            ["time,site,value", "2330,b,1.5", "0010,e,", "0100,b,2"],
            ["day,time,to,value", "15.3.24,23:30,b,1.5", "16.3.24,0:10,e,", "16.3.24,1:00,b,2"],
            ["Dive log", "", "ID\tHeat\tnotes", "b\t1.5\t", "e\tNA\tfouled", "b\t2\t"],
            ["step,site,attribute,value", "3,b,heat,2", "1,b,heat,1.5", "2,e,heat,"],
            ["time,to,value", "2024-03-15 16:00,b,2", "2024-03-15 15:00,e,", "2024-03-14,b,1.5"],
        )
        advice = [self.plan("--branches", 0, log=log) | {"log": 0} for log in logs]
        self.assertEqual(advice, advice[:1] * len(logs))
        self.assertEqual(advice[0]["moves_left"], 2)
        self.assertEqual(self.plan(log=["site,value"]), self.plan())

    def test_the_scenarios_names_for_columns(self):
        self.use_line(scenario='columns = {id = "station", heat = "temp_c"}')
        self.write("sites.csv", ["station,x,y,temp_c", "a,0,0,", "b,1,0,", "c,2,0,"])
        advice = self.plan(log=["Leg 2", "id,Station,temp_c", "1,b,1.5"])
        self.assertEqual(advice["log"]["rows"], [f",{advice['next']},"])
        self.assertEqual(advice | {"log": 0}, self.plan(log=["site,value", "b,1.5"]) | {"log": 0})

    def test_a_reading_in_other_units_gets_a_warning(self):
        self.use_line()
        log = ["site,value", "b,4", "c,-9000"]
        self.assertEqual(self.plan("--branches", 0, log=log[:2])["warnings"], [])
        (warning,) = self.plan("--branches", 0, log=log)["warnings"]
        self.assertIn(f"'heat' at 'c' is -9000, which is {9000 / 1.09**0.5:.0f} standard", warning)

    def test_so_does_one_under_any_other_model(self):
        self.use_line()
        for law, usual, odd in (
            ('type = "count", mean = 0, sd = 1, length = 2', (-1, 60), (-999, 9999)),
            ('type = "positive", mean = 0, sd = 1, length = 2', (-1, 60), (-999, 1e6)),
            ('type = "positive", between = [980, 1040]', (900, 1100), (-999, 10_000)),
            ('type = "fraction", mean = 0, sd = 1, length = 2', (1.5,), (45,)),
            ('type = "normal", mean = 0, sd = 1', (-5,), (-999,)),
            ('type = "normal", between = [10, 50]', (0, 70), (-999,)),
            ('type = "normal", between = [5, 20]', (-5, 30), (100, 286)),
        ):
            changes = (f'model.attribute={{name = "heat", {law}}}', 'planner={kind = "random"}')
            words = ("--branches", 0, "--set", changes[0], "--set", changes[1])
            for value in (*usual, *odd):
                warnings = self.plan(*words, log=["site,value", f"b,{value}"])["warnings"]
                self.assertEqual("far outside" in "".join(warnings), value in odd, (law, value))

    def test_the_crews_own_words_for_risk(self):
        self.use_line()
        clean = self.plan("--branches", 0, log=["site,value,risk", "b,1,", "c,2,0.01"])
        log = ["site,value,risk", "b,1,low", "c,2,0.01"]
        self.assertEqual(self.plan("--branches", 0, log=log), clean)
        self.assertIn("log.csv:4: column 'risk' has '5%'", self.refusal([*log, "d,1,5%"]))

    def test_a_late_reading_is_awaited(self):
        self.use_line("[mission]\ndelay = 100")
        log = ["to,site,value", "b,,", "e,,", ",b,1"]
        advice = self.plan("--branches", 0, log=log)
        self.assertEqual(advice["from"]["place"], "e")
        self.assertEqual(advice["awaited"], [{"site": "e", "attribute": "heat"}])

    def test_refusals_name_the_line(self):
        for log, cause in (
            (["site,value", "p,0", "pp,1"], "log.csv:3: unknown"),
            (["site,value", "p,2"], "log.csv:2: the reading of 'blocked at p' is 2"),
            (["site,value", "p,0", "p,1"], "log.csv:3: "),
            (["site,value", "s,0"], "log.csv:2: the log does not show where"),
            (["step,site,value", "2,p,0"], "log.csv:2: step 1 is missing"),
            (["to,site,value", "=b,s,0"], "log.csv:2: no move so far"),
            (["trial,site,value", "0,p,0", "1,p,1"], "choose one with --trial"),
            (["time,site,value", "2024-03-15,p,0", ",q,0", "2024-03-14,r,0"], ":4: the row is"),
            (["Date,site,value", "2024-03-15,q,0", "2024-03-14,p,0"], ":3: the row is dated"),
            (["Date (UTC),site,value", "2024-03-15,q,0", "2024-03-14,p,0"], ":3: the row is dated"),
            (["timestamp,to", "2024-03-15 9:00,q", "2024-03-15 8:00,p"], ":3: the row is dated"),
            (["date,time,to", "15.3.24,9:00,q", "15.3.24,8:00,p"], ":3: the row is dated"),
            (["road,value", "p,0"], "log.csv:1: a log needs a column 'site'"),
        ):
            self.assertIn(cause, self.refusal(log))
        self.assertIn("not '7'", self.refusal(["trial,site,value", "0,p,0"], "--trial", 7))
        self.sonde("plan", "study.toml", "--log", "absent.csv", status=2)


if __name__ == "__main__":
    unittest.main()
