import os
import resource

from lab import LabTest


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))


class Files(LabTest):
    def test_records_have_scenario_replication_time_and_process(self):
        self.lab("--sweep 'Note=a;\"b\",=1+1' --only 2-3 --set Rows=1 --records deep/r")
        self.assertEqual(self.text("deep/r/rows.csv"),
                         "scenario,replication,time,process,n,note,time.1\n"
                         '1,2,2.5,Clerk#1,0,"a;""b""",0.5\n1,3,2.5,Clerk#1,0,"a;""b""",0.5\n'
                         "2,2,2.5,Clerk#1,0,\"'=1+1\",0.5\n2,3,2.5,Clerk#1,0,\"'=1+1\",0.5\n")

    def test_a_large_table_is_the_same_from_one_run_and_from_many(self):
        self.lab("--set Rows=30000 --records one")
        self.lab("--set Rows=30000 --records two --replications 2")
        self.assertEqual([int(row["n"]) for row in self.rows("one/rows.csv")], list(range(30000)))
        self.assertTrue(self.text("two/rows.csv").startswith(self.text("one/rows.csv")))

    def test_a_dash_has_standard_output_to_itself(self):
        for runs in [1, 3]:
            done = self.lab(f"--replications {runs} --csv -")
            self.assertEqual(len(done.stdout.splitlines()), 1 + runs)
            self.assertIn("run 1 of scale 1 ends", done.stderr)

    def test_the_file_behind_a_standard_stream_is_added_to(self):
        self.put("all", "earlier\n")
        self.run_command("sh -c './lab --csv /dev/fd/1 >>all; ./lab --csv all 2>>all'")
        self.assertTrue(self.text("all").startswith("earlier\nrun 1 of scale 1"))
        self.assertEqual(self.text("all").count("scenario,replication,status"), 2)

    def test_a_file_that_cannot_be_written_is_refused_before_any_run(self):
        for option in ["--json none/o.json", "--csv .", "--records lab", "--journal lab/j"]:
            done = self.lab("--replications 2 " + option, 1)
            self.assertIn("cannot", done.stderr)
            self.assertEqual(done.stdout, "")

    def test_a_full_disk_is_an_error_and_spares_the_old_file(self):
        self.put("o.json", "old")
        done = self.lab("--replications 200 --json o.json", 1, preexec_fn=small_disk)
        self.assertIn("cannot write o.json", done.stderr)
        self.assertEqual(self.text("o.json"), "old")
        self.assertEqual(sorted(os.listdir(self.folder)), ["lab", "o.json"])
        done = self.lab("--replications 200 --journal j", 1, preexec_fn=small_disk)
        self.assertIn("cannot write j/", done.stderr)
        done = self.lab("--set Rows=30000 --records r", 1, preexec_fn=small_disk)
        self.assertIn("[record-file]", done.stderr)
        done = self.lab("--json /dev/full --csv o.csv", 1)
        self.assertIn("No space left on device", done.stderr)
        self.assertEqual(len(self.rows("o.csv")), 1)

    def test_no_output_replaces_an_input_or_another_output(self):
        self.put("s.csv", "Scale\n1\n2\n")
        self.put("in.txt", "5")
        self.assertIn("the model itself", self.lab("--json lab", 2).stderr)
        self.assertIn("two outputs", self.lab("--json o --csv ./o", 2).stderr)
        self.assertIn("one of the inputs", self.lab("--scenarios s.csv --csv s.csv", 2).stderr)
        for runs in [1, 2]:
            self.lab(f"--replications {runs} --set Input=in.txt --csv in.txt", 1)
        for way in ["open", "stream"]:
            self.lab(f"--set Way={way} --set Input=in.txt --csv in.txt", 1)
        self.put("crash.csv", "Input,Trouble\nnone,none\nin.txt,crash\n")
        errors = self.lab("--scenarios crash.csv --only 3 --csv in.txt", 1).stderr
        self.assertIn("one of the inputs", errors)
        self.assertIn("a model's source", self.lab("--json lab.csim", 2).stderr)
        self.assertEqual((self.text("s.csv"), self.text("in.txt")), ("Scale\n1\n2\n", "5"))

    def test_old_results_outlast_an_experiment_whose_runs_all_fail(self):
        self.put("o.json", "old")
        self.lab("--only 3 --sweep Trouble=error,crash --json o.json", 1)
        self.assertEqual(self.text("o.json"), "old")

    def test_an_output_may_lie_in_a_new_folder_of_records_or_runs(self):
        self.lab("--records r --csv r/runs.csv --journal j --json j/o.json")
        self.assertEqual(len(self.rows("r/runs.csv")), 1)
        self.assertIn('"complete":true', self.text("j/o.json"))

    def test_a_link_to_a_new_file_is_followed(self):
        (self.folder / "latest.csv").symlink_to("monday.csv")
        self.lab("--csv latest.csv")
        self.assertEqual(len(self.rows("monday.csv")), 1)

    def test_no_output_takes_the_place_of_a_closed_stream(self):
        for runs in [1, 2]:
            self.run_command(f"sh -c './lab --replications {runs} --csv o.csv >&- 2>&-'")
            self.assertEqual([row["status"] for row in self.rows("o.csv")], ["ok"] * runs)

    def test_a_replaced_file_keeps_its_links_and_permissions(self):
        self.put("real.csv", "old")
        (self.folder / "real.csv").chmod(0o600)
        (self.folder / "link.csv").symlink_to("real.csv")
        self.lab("--csv link.csv")
        self.assertEqual(len(self.rows("real.csv")), 1)
        self.assertEqual((self.folder / "real.csv").stat().st_mode & 0o777, 0o600)
