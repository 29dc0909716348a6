import os
import signal

from folder_test import wait_until
from lab import LabTest


class Journal(LabTest):
    def runs_made_by(self, arguments, status=0):
        before = len(self.logged())
        self.lab("--journal j --set Log=log " + arguments, status)
        return sorted(replication for replication, _ in self.logged()[before:])

    def test_a_killed_experiment_continues_to_the_same_output(self):
        arguments = "--replications 300 --set Log=log --set Histograms=1 --jobs 2"
        for begun in [1, 40, 150]:
            process = self.start(arguments + " --journal j --records o")
            wait_until(lambda: len(self.logged()) >= begun)
            os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        for file in self.folder.glob("SimData*"):
            file.unlink()
        continued = self.everything(f"./lab {arguments} --journal j")
        self.assertLessEqual(len(self.logged()), 300 + 3 * 2)  # a kill loses one run a worker
        self.assertEqual(continued, self.everything("./lab " + arguments))

    def test_a_job_array_shares_one_folder(self):
        tasks = [self.start(f"--only {only} --journal j --set Log=log")
                 for only in ["1-3", "4", "5-6"]]
        self.assertEqual([task.wait() for task in tasks], [0, 0, 0])
        self.assertEqual(self.runs_made_by("--replications 7"), [7])
        self.assertEqual(self.lab("--replications 7 --journal j --set Log=log").stdout,
                         self.lab("--replications 7").stdout)

    def test_a_run_is_made_again_if_anything_that_it_depends_on_changes(self):
        same = "--replications 2 --set Input=in.txt"
        self.assertEqual(self.runs_made_by(same), [1, 2])
        self.assertEqual(self.runs_made_by(same + " --jobs 1 --json o.json"), [])
        for change in ["--seed 2", "--warmup 1", "--set Scale=2", "--records r"]:
            self.assertEqual(self.runs_made_by(f"{same} {change}"), [1, 2])
        for contents in ["5", "6"]:
            self.put("in.txt", contents)
            self.assertEqual(self.runs_made_by(same), [1, 2])
            self.assertEqual(self.runs_made_by(same), [])
        rebuilt = self.folder / "rebuilt"
        rebuilt.write_bytes((self.folder / "lab").read_bytes() + b"\0")
        rebuilt.chmod(0o755)
        rebuilt.replace(self.folder / "lab")
        self.assertEqual(self.runs_made_by(same), [1, 2])

    def test_a_change_is_noticed_however_the_file_is_read(self):
        (self.folder / "in").mkdir()

        def result(way):
            [scenario] = self.scenarios(f"--journal j --set Scale=0 --set Way={way} "
                                        "--set Input=in/5.txt --set Log=log")
            return scenario["results"]["x"]["mean"]

        lookers, readers = ["listing", "exists", "access"], ["open", "openat", "chdir"]
        self.assertEqual([result(way) for way in lookers], [0, 0, 0])
        self.put("in/5.txt", "4")
        self.assertEqual([result(way) for way in lookers], [1, 4, 4])
        self.assertEqual([result(way) for way in readers + ["program"]], [4, 4, 4, 4])
        self.put("in/5.txt", "5")
        self.assertEqual([result(way) for way in readers + ["program"]], [5, 5, 5, 5])
        made = len(self.logged())
        self.assertEqual([result(way) for way in readers + ["listing"]], [5, 5, 5, 1])
        self.assertEqual(len(self.logged()), made)

    def test_a_failed_run_is_tried_again(self):
        self.assertEqual(self.runs_made_by("--replications 4 --set Trouble=error", 1), [1, 2, 3, 4])
        self.assertEqual(self.runs_made_by("--replications 4 --set Trouble=error", 1), [3])
