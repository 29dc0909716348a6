import math
import statistics

from lab import LabTest

T_9 = 2.262157  # Student's t at 0.975 with 9 degrees of freedom


class Results(LabTest):
    def test_output_is_the_same_for_any_number_of_workers(self):
        for runs in ["--replications 9", "--precision x=8%"]:
            command = f"./lab {runs} --sweep Scale=1,2 --set Histograms=1 --jobs "
            one = self.everything(command + "1")
            self.assertIn("SimData17", one)
            self.assertEqual(one, self.everything(command + "2"))
            self.assertEqual(one, self.everything(command + "7"))

    def test_each_run_prints_whole_and_in_order_and_one_table_follows(self):
        done = self.lab("--replications 2 --sweep Scale=1,2 --jobs 4")
        self.assertEqual(done.stdout.splitlines()[:5], [
            "run 1 of scale 1 ends", "run 2 of scale 1 ends", "run 1 of scale 2 ends",
            "run 2 of scale 2 ends", "lab: 4 runs of 2 scenarios, seed 1"])
        self.assertEqual(done.stderr, "aside 1\naside 2\n" * 2)

    def test_a_replication_alone_equals_itself_in_a_batch(self):
        batch = self.scenarios("--replications 8")[0]["results"]
        self.assertEqual(batch["calls"]["values"], [1] * 8)
        self.assertEqual(len(set(batch["x"]["values"])), 8)
        for only, values in [("7", batch["x"]["values"][6:7]), ("3-5", batch["x"]["values"][2:5])]:
            self.assertEqual(self.scenarios("--only " + only)[0]["results"]["x"]["values"], values)

    def test_intervals_and_paired_differences(self):
        first, second = self.scenarios("--replications 10 --sweep Scale=1,3")
        x = first["results"]["x"]
        half_width = T_9 * statistics.stdev(x["values"]) / math.sqrt(10)
        self.assertAlmostEqual(x["mean"], statistics.mean(x["values"]))
        self.assertAlmostEqual(x["half_width"], half_width, places=5)
        self.assertEqual((x["difference"], x["difference_half_width"]), (0, 0))
        # With common random numbers, each difference is 3x - x.
        tripled = second["results"]["x"]
        self.assertAlmostEqual(tripled["difference"], 2 * x["mean"])
        self.assertAlmostEqual(tripled["difference_half_width"], 2 * half_width, places=5)
        self.assertEqual(second["parameters"]["Scale"], 3)
        self.assertEqual(second["parameters"]["Note"], "plain")
        even = first["results"]["even"]
        self.assertEqual((even["n"], even["mean"], even["values"][:2]), (5, 6, [None, 2]))

    def test_precision_is_reached_or_given_up(self):
        scenario, = self.scenarios("--precision x=3%")
        x = scenario["results"]["x"]
        self.assertTrue(scenario["precision_reached"])
        self.assertLessEqual(x["half_width"], 0.03 * x["mean"])
        fewer = self.scenarios(f"--replications {x['n'] - 1}")[0]["results"]["x"]
        self.assertGreater(fewer["half_width"], 0.03 * fewer["mean"])
        self.assertIn("--precision gave up after 12 runs: x is within",
                      self.lab("--precision x=0.1% --replications 12").stdout)
        self.assertIn("did you mean 'calls'?", self.lab("--precision call=1%", 2).stderr)

    def test_scenarios_from_a_file_multiply_with_a_sweep(self):
        self.put("s.csv", "name;scale\r\nhalf;0,5\r\nusual;\r\n")
        found = self.scenarios("--scenarios s.csv --sweep Rows=1,2")
        self.assertEqual([(s["label"], s["parameters"]["Scale"]) for s in found],
                         [("half Rows=1", 0.5), ("half Rows=2", 0.5),
                          ("usual Rows=1", 1), ("usual Rows=2", 1)])
