"""Uses the reports of test_report.sh in headless Chromium.

Arguments: PAGE FIRST_SOURCE WALK_PAGE SWEEP_PAGE CUBE_PAGE ROOMS_PAGE"""

import json
import os
import pathlib
import shutil
import sys
import time
import unittest

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import Select, WebDriverWait

PAGE, WALK_PAGE, SWEEP_PAGE, CUBE_PAGE, ROOMS_PAGE = (
    pathlib.Path(path).resolve().as_uri() for path in sys.argv[1:2] + sys.argv[3:7]
)
SOURCE = sys.argv[2]
LEADERS = "[aria-label='The best in each case']"
RANK_COLOURS = [[0x33, 0x22, 0x88, 255], [0xCC, 0x66, 0x77, 255]]
A4_LESS_MARGINS = 680  # pixels, with 15 mm on each side
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
           --disable-component-update --disable-sync --window-size=1280,900""".split()


class Report(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.open(PAGE)

    def open(self, page):
        self.browser.get(page)
        self.wait_for_maps()

    def wait_for_maps(self):
        self.wait_until(lambda: all(note.text for note in self.all(".side:not([hidden]) .note")))

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def evaluate(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def wait_until(self, condition):
        WebDriverWait(self.browser, 20, poll_frequency=0.05).until(lambda _: condition())

    def press(self, key):
        webdriver.ActionChains(self.browser).send_keys(key).perform()

    def tab_to(self, element):
        for _ in range(200):
            self.press(Keys.TAB)
            if self.browser.switch_to.active_element == element:
                return
        self.fail("the Tab key does not reach the element")

    def picture(self):
        return self.evaluate("document.querySelector('.map').toDataURL()")

    def pictures(self):
        return self.evaluate("[...document.querySelectorAll('.map')].map((map) => map.toDataURL())")

    def test_requests_nothing_and_shows_every_plot(self):
        events = [json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")]
        requests = [event["params"] for event in events if event["method"] == "Network.requestWillBeSent"]
        urls = {request["request"]["url"] for request in requests if request["documentURL"] == PAGE}
        self.assertEqual({url for url in urls if not url.startswith("data:")}, {PAGE})
        widths = self.evaluate("[...document.images].map((image) => image.naturalWidth)")
        self.assertEqual(len(widths), 15)
        self.assertNotIn(0, widths)

    def test_starts_with_the_answer(self):
        self.resize(1280)
        answers = self.all("header .answer")
        self.assertRegex(answers[0].text, r"^If your .*level sectors.* times as fast")
        self.assertRegex(answers[1].text, r"^If your .*level agents")
        for element in answers + self.all("figure")[:1]:
            self.assertLess(element.rect["y"] + element.rect["height"], 740)

    def test_links_only_to_itself(self):
        self.assertEqual(self.all("a:not([href^='#'])"), [])

    def test_going_back_shows_what_the_controls_say(self):
        Select(self.all("#case")[0]).select_by_index(1)
        self.browser.get(WALK_PAGE)
        self.browser.back()
        self.wait_for_maps()
        chosen = self.all("#case")[0].get_property("selectedIndex")
        label = Select(self.all(".side select")[1]).first_selected_option.text
        pictures = self.pictures()
        self.open(PAGE)
        Select(self.all("#case")[0]).select_by_index(chosen)
        Select(self.all(".side select")[1]).select_by_visible_text(label)
        self.wait_until(lambda: self.pictures() == pictures)

    def test_every_winner_is_in_the_player(self):
        self.open(SWEEP_PAGE)
        rows = self.evaluate(
            f"""[...document.querySelectorAll("{LEADERS} tbody tr")]
               .map((row) => [...row.cells].map((cell) => cell.textContent.trim()))"""
        )
        self.assertEqual(len(rows), 6)
        opened = Select(self.all("#case")[0]).first_selected_option.text
        self.assertIn(opened.removeprefix("station"), self.all(".answer")[0].text)
        for case, level, winner, _, _, overhead, *_ in rows:
            Select(self.all("#case")[0]).select_by_visible_text(case)
            Select(self.all(".side select")[0]).select_by_visible_text(winner)
            about = f"The best at level {level}, overhead {overhead}%"
            self.wait_until(lambda: self.all(".about")[0].text == about)
        self.assertRegex(self.all("#omitted")[0].text, r"has \d+ of this case's 40 settings")
        self.assertIn("Sweeps", [link.text for link in self.all("nav a")])

    def test_the_loads_share_a_scale(self):
        self.open(WALK_PAGE)
        self.assertRegex(" ".join(note.text for note in self.all(".side .note")), "400%.*800%")
        mean_lines = self.evaluate(
            """[...document.querySelectorAll(".loads")].map((chart) => chart.getContext("2d")
               .getImageData(0, 0, 1, chart.height).data.findIndex((value) => value))"""
        )
        self.assertEqual(*mean_lines)

    def test_space_and_arrows_work_all_over_the_player(self):
        clock = self.all("#clock")[0]
        self.all(".map")[0].click()
        self.press(Keys.RIGHT)
        self.assertNotEqual(clock.text, "0 s")
        self.all("#play")[0].send_keys(Keys.LEFT)
        self.assertEqual(clock.text, "0 s")
        self.all("#snapshot")[0].send_keys(Keys.SPACE)
        self.wait_until(lambda: clock.text != "0 s")

    def test_price_ranges_sort_as_numbers(self):
        self.open(SWEEP_PAGE)
        table = self.all("[aria-label^='The prices at which each']")[0]
        titles = table.find_elements(By.TAG_NAME, "button")
        column = [title.text for title in titles].index("migration")
        titles[column].click()
        cells = table.find_elements(By.CSS_SELECTOR, f"td:nth-child({column + 1})")
        bounded = [cell.text for cell in cells if not cell.text.startswith(("any", "above"))]
        ends = [float(text.split()[-1].replace(",", "")) for text in bounded]
        self.assertGreater(len(ends), 1)
        self.assertEqual(ends, sorted(ends))

    def test_a_hostile_name_stays_text(self):
        self.assertEqual(self.all(f"{LEADERS} td")[0].text, f"{SOURCE} on 8 ranks")
        self.assertEqual(self.all("#case option")[0].text, f"{SOURCE} on 8 ranks")
        self.assertEqual(self.evaluate("typeof ran"), "undefined")

    def test_the_keyboard_sorts_a_table(self):
        table = self.all(LEADERS)[0]
        cells = lambda: table.find_elements(By.CSS_SELECTOR, "td:nth-child(4)")
        column = lambda: [float(cell.text.split()[0].replace(",", "")) for cell in cells()]
        values = column()
        self.tab_to(table.find_elements(By.TAG_NAME, "button")[3])
        self.press(Keys.ENTER)
        self.assertEqual(column(), sorted(values))
        self.press(Keys.SPACE)
        self.assertEqual(column(), sorted(values, reverse=True))

    def test_the_keyboard_works_the_player(self):
        clock, start = self.all("#clock")[0], self.picture()
        self.tab_to(self.all("#play")[0])
        self.press(Keys.SPACE)
        self.wait_until(lambda: clock.text != "0 s")
        self.press(Keys.SPACE)
        paused = clock.text
        time.sleep(0.3)
        self.assertEqual(clock.text, paused)

        self.press(Keys.TAB + Keys.HOME)
        self.assertEqual((clock.text, self.picture()), ("0 s", start))
        self.press(Keys.END)
        for layer in ("sectors", "subscribed", "agents"):
            before = self.picture()
            self.press(Keys.TAB + Keys.SPACE)
            self.assertNotEqual(self.picture(), before, layer)
        self.press(Keys.TAB + Keys.TAB + Keys.SPACE)
        self.assertFalse(self.all(".loads")[0].is_displayed())

    def test_the_keyboard_chooses_source_and_partitioner(self):
        for chooser in self.all("#case") + self.all(".side select")[:1]:
            self.tab_to(chooser)
            before = self.picture()
            self.press(Keys.DOWN if chooser.get_property("selectedIndex") == 0 else Keys.UP)
            self.wait_until(lambda: self.picture() != before)

    def test_the_player_shows_agents_where_they_stand(self):
        self.open(WALK_PAGE)
        self.all("#snapshot")[0].send_keys(Keys.END)
        opaque = [colour[3] == 255 for colour in self.colours_at(100, [[80, 60], [30, 30], [10, 90], [50, 20]])]
        self.assertEqual(opaque, [True, True, False, False])
        self.assertEqual(self.all("#clock")[0].text, "frame 2")

    def colours_at(self, side, points):
        """Takes points in a square of that side, with y upwards."""
        return self.browser.execute_script(
            """const [side, points] = arguments, map = document.querySelector(".map");
               const { data } = map.getContext("2d").getImageData(0, 0, map.width, map.height);
               const pixel = (length) => Math.round(length * map.width / side);
               return points.map(([x, y]) => 4 * (pixel(side - y) * map.width + pixel(x)))
                            .map((first) => [...data.slice(first, first + 4)])""",
            side,
            points,
        )

    def test_the_player_shows_space_from_three_sides(self):
        self.open(CUBE_PAGE)
        views = lambda x, y, z: [[x, y], [x, 108 + z], [108 + y, 108 + z]]
        points = views(80, 60, 30) + views(20, 20, 90) + [[50, 108 + 50], [50, 108 + 70]]
        *agents, cut, ground = self.colours_at(208, points)
        self.assertEqual(agents, [RANK_COLOURS[0]] * 3 + [RANK_COLOURS[1]] * 3)
        self.assertNotEqual(cut, ground)
        self.assertFalse(self.all("#show-subscribed")[0].is_displayed())

    def test_rooms_have_their_agents_colours(self):
        self.open(ROOMS_PAGE)
        west, east, yard, *agents = self.colours_at(100, [[10, 50], [90, 20], [25, 65], [20, 20], [80, 60]])
        self.assertCountEqual(agents, RANK_COLOURS)
        for room, agent in zip((west, east), agents):
            self.assertLess(max(abs(a - b) for a, b in zip(room[:3], agent)), 6)
        self.assertEqual(yard[3], 0)

    def resize(self, width):
        screen = {"width": width, "height": 740, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.clearDeviceMetricsOverride", {})

    def emulate(self, **media):
        self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.addCleanup(self.browser.execute_cdp_cmd, "Emulation.setEmulatedMedia", {})

    def test_tables_and_the_player_are_whole_on_paper(self):
        self.emulate(media="print")
        for page in (PAGE, SWEEP_PAGE):
            self.open(page)
            self.resize(A4_LESS_MARGINS)
            edges = self.evaluate("[...document.querySelectorAll('table')].map((t) => t.getBoundingClientRect().right)")
            self.assertLessEqual(max(edges), A4_LESS_MARGINS)
            self.assertTrue(self.all(".map")[0].is_displayed())

    def test_follows_dark_mode(self):
        self.emulate(features=[{"name": "prefers-color-scheme", "value": "dark"}])
        self.assertEqual(self.evaluate("getComputedStyle(document.body).backgroundColor"), "rgb(26, 26, 26)")

    def test_tables_are_whole_on_a_laptop(self):
        for width in (1100, 1280):
            self.resize(width)
            hidden = self.evaluate("[...document.querySelectorAll('.table')].map((t) => t.scrollWidth - t.clientWidth)")
            self.assertEqual(set(hidden), {0}, width)

    def test_fits_a_phone(self):
        self.resize(360)
        self.assertLessEqual(self.evaluate("document.documentElement.scrollWidth"), 360)
        self.assertGreater(self.all(".map")[0].size["width"], 280)
        self.evaluate("document.querySelector('.table').scrollLeft = 1000")
        self.assertTrue(0 <= self.all("td.name")[0].rect["x"] < 40)


unittest.main(argv=sys.argv[:1])
