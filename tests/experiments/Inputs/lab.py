"""Runs the executable of lab.csim, which LAB names, in a fresh folder for each test."""
import csv
import json
import os
import shlex
import shutil
import subprocess

from folder_test import FolderTest


class LabTest(FolderTest):
    def setUp(self):
        super().setUp()
        shutil.copy(os.environ["LAB"], self.folder / "lab")

    def run_command(self, command, status=0, **options):
        done = subprocess.run(shlex.split(command), cwd=self.folder, capture_output=True,
                              text=True, timeout=60, stdin=subprocess.DEVNULL, **options)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    def lab(self, arguments, status=0, **options):
        return self.run_command("./lab " + arguments, status, **options)

    def start(self, arguments):
        process = subprocess.Popen(["./lab"] + shlex.split(arguments), cwd=self.folder, text=True,
                                   stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                                   start_new_session=True)
        self.enterContext(process)
        self.addCleanup(process.kill)
        return process

    def scenarios(self, arguments, status=0):
        return json.loads(self.lab(arguments + " --json -", status).stdout)["scenarios"]

    def text(self, name):
        return (self.folder / name).read_text()

    def put(self, name, text):
        (self.folder / name).write_text(text)

    def rows(self, name):
        with open(self.folder / name, newline="") as file:
            return list(csv.DictReader(file))

    def everything(self, command, status=0):
        """All that a command prints and writes. The files are removed."""
        done = self.run_command(command + " --json o.json --csv o.csv --records o", status)
        files = [*self.folder.glob("o.*"), *self.folder.glob("o/*"), *self.folder.glob("SimData*")]
        contents = {file.name: file.read_bytes() for file in files}
        for file in files:
            file.unlink()
        return {"stdout": done.stdout, "stderr": done.stderr, **contents}

    def logged(self):
        """The replications that have begun under --set Log=log, each with its process."""
        log = self.folder / "log"
        lines = log.read_text().splitlines() if log.exists() else []
        return [tuple(map(int, line.split())) for line in lines]
