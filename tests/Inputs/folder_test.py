"""What the Python tests share. lit puts this folder on their path."""
import pathlib
import tempfile
import time
import unittest


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.005)


class FolderTest(unittest.TestCase):
    """Each test has a fresh folder."""

    def setUp(self):
        self.folder = pathlib.Path(self.enterContext(tempfile.TemporaryDirectory()))
