"""Watches live runs in headless Chromium. Works in the present folder, with $CROWDCUT."""

import csv
import json
import os
import pathlib
import re
import shutil
import signal
import socket
import subprocess
import unittest
import urllib.error
import urllib.parse
import urllib.request

from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

CROWDCUT = os.environ["CROWDCUT"]
RUN = "chaos --agents 3000 -p metis:every=5 --ranks 2 --no-plots --force".split()
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
           --disable-component-update --disable-sync --window-size=1280,900""".split()
PATIENCE_S = 120
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def read(path: str) -> str:
    return pathlib.Path(path).read_text()


def traffic(folder: str) -> list[dict[str, str]]:
    rows = csv.DictReader(read(f"{folder}/ranks.csv").splitlines())
    counted = re.compile(r"(?!peak).*_(bytes|messages)")
    return [{name: value for name, value in row.items() if counted.fullmatch(name)} for row in rows]


class Watch(unittest.TestCase):
    def start(self, *words: str) -> None:
        command = [CROWDCUT, "live", *RUN, "--watch", "--out", "watched", *words]
        self.job = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.addCleanup(self.job.communicate)
        self.addCleanup(self.job.send_signal, signal.SIGTERM)
        self.address = self.job.stdout.readline().split()[-1]

    def finish(self) -> str:
        self.assertEqual(self.job.wait(PATIENCE_S), 0)
        return " ".join(self.job.stdout.read().split())

    def open_browser(self) -> None:
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else []):
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
        self.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        self.addCleanup(self.browser.quit)
        self.browser.get(self.address)

    def element(self, selector: str):
        return self.browser.find_element(By.CSS_SELECTOR, selector)

    def frame_when(self, state: str, least: int = 0) -> int:
        def reached(_) -> list[int]:
            found = re.match(rf"{state} at frame ([\d,]+)", self.element("#state").text)
            return [frame] if found and (frame := int(found[1].replace(",", ""))) >= least else []

        return WebDriverWait(self.browser, PATIENCE_S, poll_frequency=0.05).until(reached)[0]

    def column(self, number: int) -> list[float]:
        texts = self.browser.execute_script(
            f"return [...document.querySelectorAll('#ranks td:nth-child({number})')].map((c) => c.textContent)"
        )
        return [float(text.replace(",", "")) for text in texts]

    def picture(self) -> str:
        return self.browser.execute_script("return document.querySelector('.map').toDataURL()")

    def status_of(self, address: str, method: str = "GET") -> int:
        try:
            return DIRECT.open(urllib.request.Request(address, method=method), timeout=PATIENCE_S).status
        except urllib.error.HTTPError as error:
            return error.code

    def test_the_page_shows_and_steers_the_run(self) -> None:
        self.start("--duration", "100000", "--agent-work", "1", "--paused")
        self.open_browser()
        self.assertEqual(self.frame_when("Paused"), 0)
        self.assertEqual(sum(self.column(2)), 3000)
        self.assertIn("3,000 agents", self.element(".side .note").text)
        start = self.picture()
        self.element("#step").click()
        self.assertEqual(self.frame_when("Paused", 1), 1)

        self.element("#pause").click()
        self.frame_when("Running", 20)
        self.element("#pause").click()
        paused = self.frame_when("Paused")
        self.assertNotEqual(self.picture(), start)
        self.element("#step").click()
        self.element("#step").click()
        self.assertEqual(self.frame_when("Paused", paused + 2), paused + 2)
        migrations, halo_kb = sum(self.column(5)), self.column(6)
        self.assertEqual(self.browser.get_log("browser"), [])

        self.element("#stop").click()
        said = self.finish()
        self.assertIn(f"stopped after {paused + 3} of its", said)
        self.assertIn("agrees with replay", said)
        self.assertEqual(float(next(csv.DictReader(read("watched/runs.csv").splitlines()))["migrations"]), migrations)
        for shown, rank in zip(halo_kb, traffic("watched"), strict=True):
            self.assertAlmostEqual(shown, int(rank["halo_bytes"]) / 1e3, delta=0.06)
        WebDriverWait(self.browser, PATIENCE_S).until(lambda _: not self.element("#stop").is_enabled())

        check = subprocess.run([CROWDCUT, "check", "watched"], capture_output=True, text=True)
        self.assertEqual(check.returncode, 1)
        self.assertIn("stopped", check.stderr)

    def test_a_page_that_hangs_or_goes_neither_holds_nor_changes_the_run(self) -> None:
        self.start("--duration", "8", "--paused")
        parts = urllib.parse.urlsplit(self.address)
        self.assertRegex(self.address, r"^http://127\.0\.0\.1:\d+/[0-9a-f]{32}/$")
        listening = subprocess.check_output(["ss", "-Hltn", f"sport = :{parts.port}"], text=True)
        self.assertEqual([line.split()[3] for line in listening.splitlines()], [parts.netloc])
        for path in ("/", "/state", f"/{'0' * 32}/"):
            self.assertEqual(self.status_of(f"http://{parts.netloc}{path}"), 404)
        self.assertEqual(self.status_of(f"http://{parts.netloc}/stop", "POST"), 404)
        self.assertEqual(self.status_of(f"{self.address}stop"), 404)

        while self.status_of(f"{self.address}state") != 200:
            pass
        self.assertEqual(json.load(DIRECT.open(f"{self.address}state"))["state"], "paused")
        with socket.create_connection((parts.hostname, parts.port)) as never_reads:
            never_reads.sendall(f"GET {parts.path}state HTTP/1.1\r\nHost: here\r\n\r\n".encode())
            self.assertNotIn("stopped", self.finish())

        subprocess.run([CROWDCUT, "live", *RUN, "--duration", "8", "--out", "plain"], check=True, capture_output=True)
        for name in ("runs.csv", "steps.csv"):
            self.assertEqual(read(f"watched/{name}"), read(f"plain/{name}"))
        self.assertEqual(traffic("watched"), traffic("plain"))


unittest.main()
