"""The file, and the data in it."""
import collections

from clinic import ClinicTest


def chart(report, kind, name):
    return next(it for it in report["run"][kind]["charts"] if it["name"] == name)


class DataTest(ClinicTest):
    def test_watching_changes_no_result(self):
        plain = self.clinic("--json -").stdout
        self.assertEqual(self.clinic("--json - --html p --trace --trace-file t").stdout, plain)

    def test_the_page_is_the_same_for_any_workers_and_from_a_journal(self):
        pages = set()
        self.clinic("--replications 3 --journal runs")
        for more in ["--jobs 1", "--jobs 3", "--journal runs", "--journal runs"]:
            pages.add(self.clinic("--replications 3 --html - " + more).stdout)
        self.assertEqual(len(pages), 1)

    def test_charts_are_of_the_first_run(self):
        self.assertEqual(self.report("--only 2-4 --sweep NurseTime=0.5,1")["run"],
                         self.report("--only 2 --set NurseTime=0.5")["run"])

    def test_traffic(self):
        flow = self.report()["run"]["flow"]
        names = {node["id"]: node["name"] for node in flow["nodes"]}
        # The nurse finishes at 2.5, 4, ... 19, and the doctor 1 later.
        self.assertEqual(
            {(names[e["from"]], names[e["to"]], e["traffic"]): e["count"] for e in flow["edges"]},
            {("Door", "Patient", "starts"): 20, ("Patient", "Nurse", "requests"): 20,
             ("Nurse", "Doctor", "requests"): 12, ("Nurse", "Room", "requests"): 12,
             ("Patient", "Tray", "jobs"): 12,
             ("Tray", "Clerk#1", "jobs"): 6, ("Tray", "Clerk#2", "jobs"): 6})

    def test_the_replay_adds_up(self):
        flow = self.report()["run"]["flow"]
        names = {node["id"]: node["name"] for node in flow["nodes"]}
        waiting, busy = collections.Counter[str](), collections.Counter[str]()
        for time, node, more_waiting, more_busy in flow["changes"]:
            if time <= 9.6:
                waiting[names[node]] += more_waiting
                busy[names[node]] += more_busy
        # Of 9 patients, 5 have left the nurse, and the fifth has just left the doctor.
        self.assertEqual(+waiting, {"Nurse": 3})
        self.assertEqual(+busy, {"Door": 1, "Sensor": 1, "Patient": 1, "Nurse": 1, "Clerk#1": 1})

    def test_peaks_are_kept(self):
        report = self.report("--set Values=90000")
        spans = chart(report, "levels", "Noise")["spans"]
        self.assertLessEqual(len(spans), 400)
        self.assertEqual([span[2] for span in spans if span[2] > 1], [99])
        line, = chart(report, "series", "Long")["lines"]
        self.assertLessEqual(len(line), 4000)
        self.assertIn([30_000, 99], line)

    def test_a_large_model_and_sweep_stay_under_five_megabytes(self):
        report = self.report("--set Crowd=150 --sweep Doctors=1:2:1")
        self.assertLess(self.page.stat().st_size, 3_000_000)
        for kind, made in {"levels": 305, "histograms": 153, "series": 155}.items():
            charts = report["run"][kind]
            self.assertEqual(len(charts["charts"]) + charts["leftOut"], made)
        self.assertGreater(report["resultsLeftOut"], 0)
        report = self.report("--set Values=2 --sweep Doctors=1:1000:1")
        self.assertLess(self.page.stat().st_size, 1_500_000)
        self.assertEqual(len(report["scenarios"]) + report["scenariosLeftOut"], 1000)

    def test_an_experiment_is_shown_while_it_runs(self):
        with self.running("--replications 2 --jobs 1"):
            self.assertIn("writtenAt", self.data())
        self.assertNotIn("writtenAt", self.data())
        self.assertEqual(self.data()["succeeded"], 2)

    def test_the_page_of_a_run_that_fails_late_says_so(self):
        with self.running("--set Fail=true", status=1):
            pass
        self.assertNotIn("writtenAt", self.data())
        self.assertEqual(self.data()["failed"], 1)

    def test_files_are_kept(self):
        self.page.write_text("mine")
        self.clinic("--html page.html --set Until=page.html --set Fail=true", status=1)
        done = self.clinic("--html page.html --set Until=page.html", status=1)
        self.assertIn(b"will not overwrite page.html", done.stderr)
        self.assertEqual(self.page.read_text(), "mine")
        done = self.clinic("--html nowhere/page.html", status=1)
        self.assertEqual((done.stdout, b"cannot write" in done.stderr), (b"", True))
