"""Gives diagrams to the compiler that CSIMC names."""
import json
import os
import subprocess

from folder_test import FolderTest
from tsim import ADVANCE, GENERATE, POST_OFFICE, QUEUE, TERMINATE, block, connection, diagram

# The first takes the bytes from 8 to 31, and the second those up to 46.
TWO_BLOCKS = [block(GENERATE, "G"), block(TERMINATE, "T")]


class DiagramTest(FolderTest):
    def csimc(self, contents, *arguments):
        (self.folder / "my shop.tsim").write_bytes(contents)
        return subprocess.run([os.environ["CSIMC"], "my shop.tsim", *arguments], cwd=self.folder,
                              capture_output=True, text=True, timeout=120)

    def results(self, contents, end):
        done = self.csimc(contents, "--run", "--", "--set", f"End={end}", "--json", "-")
        self.assertEqual(done.returncode, 0, done.stderr)
        results = json.loads(done.stdout)["scenarios"][0]["results"]
        return {name: result["mean"] for name, result in results.items()}

    def assert_refused(self, contents, offset, text):
        done = self.csimc(contents)
        self.assertEqual(done.returncode, 1)
        self.assertRegex(done.stderr, f"^my shop.tsim: error: at byte offset {offset}: "
                                      f".*{text}.* \\[bad-diagram\\]\n$")
        self.assertEqual(os.listdir(self.folder), ["my shop.tsim"])

    def test_rates_follow_the_weights(self):
        results = self.results(POST_OFFICE, 400_000)
        for name, rate in {"Straße": 1 / 4, "Forms": 1 / 16, "Exit": 1 / 4}.items():
            self.assertAlmostEqual(results[name + ".count"] / 400_000 / rate, 1, delta=0.02)
        self.assertEqual((results["Forms.min"], results["Forms.max"]), (5, 15))
        self.assertAlmostEqual(results["Forms.inside.mean"], 10 / 16, delta=0.02)  # Little's law

    def test_titles_stay_text(self):
        titles = ['"); abort(); //\\', "int", "Phase", "1 ??/ \n\x85¿", "csim_at",
                  "twin", "twin", ""]
        results = self.results(diagram([block(GENERATE, title, duration=number)
                                        for number, title in enumerate(titles, 1)]), 840)
        names = titles[:-2] + ["twin#2", "Generate 8"]
        self.assertEqual([results[name + ".count"] for name in names],
                         [840 / number for number in range(1, 9)])

    def test_the_model_is_readable(self):
        model = self.csimc(POST_OFFICE, "--emit=csim").stdout
        for line in ['Block strase_1 = GenerateBlock("Straße", 4, 3);',
                     "ConnectBlock(strase_1, counter_3, 1.5);", "PlaceBlock(exit_4, 390, 60);"]:
            self.assertIn(line, model)

    def test_a_file_that_is_cut_off_anywhere_is_refused(self):
        whole = diagram(TWO_BLOCKS, [connection(1, 2)])
        fields = [0, 8, 10, 14, 18, 22, 23, 27, 31, 33, 37, 41, 45, 46, 48, 50, 58, 62, 66, 70, 74]
        for size in range(len(whole)):
            with self.subTest(size):
                self.assert_refused(whole[:size], max(at for at in fields if at <= size), "cut off")

    def test_inconsistent_files_are_refused(self):
        for contents, offset, text in [
            (b"TSIM0002" + POST_OFFICE[8:], 0, "begins with TSIM0001"),
            (b"int main() {}", 0, "begins with TSIM0001"),
            (diagram([]), 8, "no blocks"),
            (diagram([block(4, "")]), 8, "block 1 is of kind 4"),
            (diagram([block(TERMINATE, "a\0")]), 23, "zero byte"),
            (diagram([block(GENERATE, "", duration=0)]), 22, "duration is 0"),
            (diagram([block(QUEUE, "", duration=2, spread=3)]), 26, "negative time"),
            (diagram(TWO_BLOCKS, [block(ADVANCE, "")]), 48, "connection 1 is of kind 6"),
            (diagram(TWO_BLOCKS, [connection(0, 2)]), 66, "leaves block 0"),
            (diagram(TWO_BLOCKS, [connection(1, 3)]), 70, "enters block 3"),
            (diagram(TWO_BLOCKS, [connection(2, 2)]), 66, "Terminate block"),
            (diagram(TWO_BLOCKS, [connection(1, 1)]), 70, "Generate block"),
            (diagram(TWO_BLOCKS, [connection(1, 2, 0)] * 2), 62, "weight 0"),
            (diagram(TWO_BLOCKS) + b"\0", 50, "goes on"),
        ]:
            with self.subTest(text):
                self.assert_refused(contents, offset, text)

    def test_limits_from_both_sides(self):
        for make, most, offset in [
            (lambda n: diagram([block(TERMINATE, "x" * n)]), 200, 18),
            (lambda n: diagram([block(TERMINATE, "")] * n), 1000, 8 + 1000 * 14),
            (lambda n: diagram(TWO_BLOCKS, [connection(1, 2)] * n), 10_000, 48 + 10_000 * 26),
        ]:
            self.assertEqual(self.csimc(make(most), "--emit=csim").returncode, 0)
            self.assert_refused(make(most + 1), offset, f"more than {most}")
