"""The page in Chromium. POST_OFFICE names the executable of a diagram."""
import os
import shutil
import subprocess
import unittest

from selenium import webdriver  # type: ignore
from selenium.webdriver.chrome.service import Service  # type: ignore
from selenium.webdriver.support.select import Select  # type: ignore

from clinic import MOTTO, ClinicTest
from folder_test import wait_until

FLAGS = ["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
         "--disable-background-networking", "--disable-component-update", "--window-size=1200,900"]
CHART = """
const chart = Chart.getChart(document.querySelector(`canvas[aria-label="${arguments[0]}"]`));
const {x, y} = chart.options.scales;
return {
  axes: [x.title.text, y.title.text, y.type],
  grids: [y.grid.drawOnChartArea, x.grid.drawOnChartArea],
  marks: chart.data.datasets.map((it) => it.type === 'bar' ?
      (it.categoryPercentage < 1 ? 'separate bars' : 'bars') :
      [it.pointRadius > 0 ? 'dots' : '', it.showLine ? 'line' : ''].join('')),
  labels: chart.data.datasets.map((it) => it.label),
  points: chart.data.datasets.map((it) => it.data.map(({x, y}) => [x, y])),
  halves: chart.data.datasets[0].data.map(({half}) => half),
};"""


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = str(shutil.which("chromium"))
    for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
        options.add_argument(flag)
    return webdriver.Chrome(service=Service(str(shutil.which("chromedriver"))), options=options)


class BrowserTest(ClinicTest):
    browser: webdriver.Chrome

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(start_browser())

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def show(self, arguments=""):
        self.report(arguments)
        self.browser.get(self.page.as_uri())

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def texts(self, selector):
        return self.browser.execute_script(
            "return [...document.querySelectorAll(arguments[0])].map((it) => it.textContent)",
            selector)

    def chart(self, name):
        return self.browser.execute_script(CHART, name)

    def test_names_stay_text_and_nothing_is_fetched(self):
        self.show("--seed 9007199254740993")
        self.assertIn(MOTTO, self.texts("td"))
        self.assertIn("when it <b>ends</b>", self.texts("td"))
        self.assertEqual(self.texts(".tile"), [MOTTO + "1", "Caf\ufffd1.5"])
        self.assertIn("9007199254740993", self.texts("dd"))
        self.assertEqual(self.texts("img, [src], link"), [])
        self.assertIn("Permission is hereby granted", self.texts("#chart-js-licence")[0])

    def test_intervals(self):
        self.show("--replications 3")
        # Of 1, 2 and 3: t(0.975, 2) / sqrt(3) = 2.48.
        self.assertEqual(self.texts(".tile b"), ["2.0 ± 2.5", "1.5"])
        self.assertIn("From one run: replication 1.", self.texts("#levels .lead")[0])

    def test_each_view_of_a_histogram(self):
        self.show()
        sizes = self.chart("Sizes")
        self.assertEqual((sizes["marks"], sizes["axes"], sizes["grids"]),
                         (["separate bars"], ["Size <i>", "Share", "linear"], [True, False]))
        choice = Select(self.find("#histograms select"))
        self.assertEqual(choice.first_selected_option.text, "Shares")
        # One value lies below 0, three below 2, two below 4, and two beyond.
        for view, points in {"Counts": [[-1, 1], [1, 3], [3, 2], [5, 2]],
                             "Shares": [[-1, 1 / 8], [1, 3 / 8], [3, 2 / 8], [5, 2 / 8]],
                             "Density": [[1, 3 / 16], [3, 2 / 16]],
                             "Distribution": [[0, 1 / 8], [2, 4 / 8], [4, 6 / 8]],
                             "Complement": [[0, 7 / 8], [2, 4 / 8], [4, 2 / 8]]}.items():
            choice.select_by_visible_text(view)
            self.assertEqual(self.chart("Sizes")["points"], [points], view)
        cut = self.chart("Cut")
        self.assertEqual((cut["marks"], cut["points"]), (["dotsline"], [[[-1, 1], [1, 3], [3, 2]]]))
        self.assertFalse(any(cut["halves"]))
        self.assertGreater(self.chart("Gaps")["halves"][0], 0)

    def test_each_kind_of_series(self):
        self.show()
        growth = self.chart("Growth")
        self.assertEqual((growth["marks"], growth["axes"], growth["grids"]),
                         (["dots"], ["Day", "Cells", "logarithmic"], [False, True]))
        self.assertEqual(growth["points"], [[[2, None], [3, 10], [4, 100], [5, 1000]]])
        self.assertEqual(self.chart("Means")["points"], [[[1, 1], [2, 2], [3, 4]]])
        self.assertEqual(self.chart("Dice")["points"], [[[0, 1], [1, 0], [2, 2]]])
        pair = self.chart("Pair")
        self.assertEqual(pair["marks"], ["bars", "bars"])
        self.assertEqual(pair["points"], [[[1, 1], [2, 2], [3, 3]], [[1, 9], [2, 8], [3, 7]]])

    def test_a_level_ends_at_its_mean(self):
        self.show()
        so_far, _, highest, _ = self.chart("Nurse: waiting in line")["points"]
        # Patient k waits (k - 1) / 2; the last seven are cut short at 6, 5, ... 0.
        self.assertAlmostEqual(so_far[-1][1], (39 + 21) / 20)
        self.assertEqual(max(y for _, y in highest), 6)

    def test_a_sweep(self):
        self.show("--sweep Doctors=1,2 --sweep NurseTime=3,1,2 --replications 3")
        product = self.chart("Caf\ufffd")
        self.assertEqual((product["axes"][0], product["labels"]),
                         ("NurseTime", ["Doctors=1", "Doctors=2"]))
        self.assertEqual(product["points"], [[[1, 1], [2, 2], [3, 3]], [[1, 2], [2, 4], [3, 6]]])
        self.find("#scenarios summary").click()
        wait_until(lambda: MOTTO in self.texts("#scenarios figcaption"))
        self.assertAlmostEqual(self.chart(MOTTO)["halves"][0], 2.484, places=3)
        self.show("--sweep Motto=a,b")
        self.assertEqual(self.chart("Caf\ufffd")["points"], [[[0, 1.5], [1, 1.5]]])

    def test_the_replay(self):
        self.show()
        button, slider = self.find(".player button"), self.find(".player input")
        self.browser.execute_script(
            "arguments[0].value = 9.6; arguments[0].dispatchEvent(new Event('input'))", slider)
        self.assertEqual(self.texts(".resource .badge"), ["3 waiting", "1 busy"])
        self.assertTrue(self.texts(".token"))
        button.click()
        wait_until(lambda: float(slider.get_property("value")) > 9.6)
        button.click()
        paused_at = slider.get_property("value")
        self.browser.execute_async_script(
            "requestAnimationFrame(() => requestAnimationFrame(arguments[0]))")
        self.assertEqual((button.text, slider.get_property("value")), ("Play", paused_at))
        Select(self.find(".player select")).select_by_visible_text("64×")
        button.click()
        wait_until(lambda: button.text == "Play")
        self.assertEqual(slider.get_property("value"), "20")

    def test_a_diagram_is_drawn_as_its_author_placed_it(self):
        subprocess.run([os.environ["POST_OFFICE"], "--html", self.page], check=True,
                       stdout=subprocess.DEVNULL)
        self.browser.get(self.page.as_uri())
        self.assertEqual(self.texts(".node title"), ["Straße", "Forms", "Counter", "Exit"])
        boxes = [box.rect for box in self.browser.find_elements("css selector", ".box")]
        scale = (boxes[3]["x"] - boxes[0]["x"]) / 390
        self.assertEqual([(round((box["x"] - boxes[0]["x"]) / scale),
                           round((box["y"] - boxes[1]["y"]) / scale)) for box in boxes],
                         [(0, 60), (130, 0), (260, 60), (390, 60)])
        self.assertCountEqual([text.split()[1] for text in self.texts(".edge text") if " " in text],
                              ["(0.5)", "(1.5)"])

    def test_a_live_page_reloads_until_the_end(self):
        with self.running():
            self.browser.get(self.page.as_uri())
            self.assertIn("Still running", self.texts(".notice")[0])
        wait_until(lambda: self.texts(".tile") and not self.texts(".notice"))


if __name__ == "__main__":
    unittest.main()
