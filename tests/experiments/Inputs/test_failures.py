import os
import pty
import signal
import subprocess

from folder_test import wait_until
from lab import LabTest


def is_running(process):
    try:
        with open(f"/proc/{process}/stat") as status:
            return status.read().rpartition(")")[2].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Failures(LabTest):
    def test_a_failed_run_is_reported_and_the_others_finish(self):
        for trouble, name in [("error", "variate-argument"), ("crash", "crash"),
                              ("exit", "exit-called"), ("_exit", "run-lost"),
                              ("killed", "run-lost"), ("worker", "run-lost"),
                              ("input", "reads-input"), ("name", "record-name"),
                              ("columns", "record-columns")]:
            with self.subTest(trouble):
                command = f"./lab --replications 5 --jobs 2 --set Trouble={trouble}"
                made = self.everything(command, 1)
                self.assertIn(f"[{name}]", made["stderr"])
                self.assertIn("replication 3 failed", made["stderr"])
                self.assertIn("lab: 4 runs", made["stdout"])
                self.assertIn("This table is incomplete: 1 run failed.", made["stdout"])
                self.assertIn(b'"complete":false', made["o.json"])
                self.assertIn(b'"failed":[3]', made["o.json"])
                self.assertEqual(made["rows.csv"].count(b"\n"), 1 + 4 * 2)

    def test_the_replay_command_repeats_the_failure(self):
        errors = self.lab("--replications 3 --seed 5 --warmup 1 --sweep Scale=2 "
                          "--set Trouble=exit --set \"Note=it's $a\"", 1).stderr
        command = errors.splitlines()[-1].strip()
        self.assertEqual(command, "./lab --seed 5 --only 3 --warmup=1 --set Scale=2 "
                                  "--set 'Note=it'\\''s $a' --set Trouble=exit")
        replay = self.run_command(command, 1)
        self.assertEqual(replay.stdout, "run 3 of scale 2")
        self.assertIn("[exit-called]\nnote: at time 2.5, in Clerk#1, phase Work", replay.stderr)

    def test_runs_that_disagree_on_a_tables_columns(self):
        self.put("s.csv", "Trouble,Rows\nnone,1\ncolumns,0\n")
        errors = self.lab("--scenarios s.csv --only 3 --records r", 1).stderr
        self.assertIn("but in this run (scenario,replication,time,process,other)", errors)

    def test_the_last_worker_dies(self):
        done = self.lab("--replications 5 --jobs 1 --set Trouble=worker", 1)
        self.assertIn("all workers have died", done.stderr)
        self.assertIn("lab: 2 runs", done.stdout)

    def stuck_experiment(self):
        (self.folder / "log").unlink(missing_ok=True)
        process = self.start("--replications 9 --jobs 2 --set Gate=gate --set Log=log --csv o.csv")
        wait_until(lambda: len(self.logged()) == 6)
        return process

    def test_ctrl_c_prints_what_is_done_and_leaves_no_process(self):
        for send, number in [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)]:
            process = self.stuck_experiment()
            send(process.pid, number)
            output, errors = process.communicate(timeout=60)
            self.assertEqual(process.returncode, 128 + number)
            self.assertIn("lab: 4 runs", output)
            self.assertIn("incomplete: the experiment was interrupted", output)
            self.assertNotIn("failed", output + errors)
            self.assertEqual(len(self.rows("o.csv")), 4)
            self.assertRaises(ProcessLookupError, os.killpg, process.pid, 0)

    def test_runs_end_when_their_coordinator_is_killed(self):
        self.stuck_experiment().kill()
        wait_until(lambda: not any(is_running(process) for _, process in self.logged()))
        self.assertEqual(sorted(os.listdir(self.folder)), ["lab", "log"])

    def test_a_terminal_shows_progress(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen(["./lab", "--replications", "8", "--set", "Gate=gate"],
                              cwd=self.folder, stdout=subprocess.DEVNULL, stderr=terminal):
            os.close(terminal)
            shown = b""
            while b"4 of 8 runs, " not in shown:
                shown += os.read(screen, 4096)
            self.put("gate", "")
        self.assertRegex(shown, rb"\[#{12}-{12}\] 4 of 8 runs, \d+ s left")
