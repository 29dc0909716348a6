"""Runs the executable of clinic.csim, which CLINIC names, in a fresh folder for each test."""
import contextlib
import json
import os
import re
import subprocess

from folder_test import FolderTest, wait_until

MOTTO = "</script><img src=x onerror=alert(1)>"


class ClinicTest(FolderTest):
    def setUp(self):
        super().setUp()
        self.page = self.folder / "page.html"

    def clinic(self, arguments, status=0):
        done = subprocess.run([os.environ["CLINIC"], *arguments.split()], cwd=self.folder,
                              capture_output=True, timeout=120)
        self.assertEqual(done.returncode, status, done.stderr)
        return done

    @contextlib.contextmanager
    def running(self, arguments="", status=0):
        """A run that has written its first page, and that ends with the block."""
        command = [os.environ["CLINIC"], "--html", "page.html", "--set", "Until=end"]
        with subprocess.Popen(command + arguments.split(), cwd=self.folder,
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
            try:
                wait_until(self.page.exists)
                yield
            finally:
                (self.folder / "end").touch()
        self.assertEqual(process.returncode, status)

    def data(self):
        return json.loads(re.findall('id="data">(.*?)</script>', self.page.read_text())[0])

    def report(self, arguments="", status=0):
        self.clinic("--html page.html " + arguments, status)
        return self.data()
