"""Opens pages as files in a headless Chromium that has no network."""

import json
import os
import shutil
import time
from xml.etree import ElementTree

from harness import SondeTest
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait

FLAGS = (
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND",
)


def on_path(program):
    path = shutil.which(program)
    if not path:
        raise FileNotFoundError(f"the browser tests need {program} on PATH")
    return path


def start_browser():
    options = webdriver.ChromeOptions()
    options.binary_location = on_path("chromium")
    for flag in FLAGS:
        options.add_argument(flag)
    if os.geteuid() == 0:  # Chromium's sandbox does not start as root.
        options.add_argument("--no-sandbox")
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    browser = webdriver.Chrome(service=Service(on_path("chromedriver")), options=options)
    browser.set_network_conditions(offline=True, latency=0, throughput=0)
    return browser


class BrowserTest(SondeTest):
    """Each test also fails if its page wrote to the console or asked for anything."""

    @classmethod
    def setUpClass(cls):
        cls.browser = cls.enterClassContext(start_browser())

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])
        log = self.browser.get_log("performance")
        events = [json.loads(row["message"])["message"] for row in log]
        requests = [e["params"] for e in events if e["method"] == "Network.requestWillBeSent"]
        for request in requests:
            page, wanted = request["documentURL"], request["request"]["url"]
            if page.startswith("file:") and not wanted.startswith("data:"):
                self.assertEqual(wanted, page)

    def open(self, name, width=1100):
        screen = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
        self.browser.get((self.folder / name).as_uri())
        self.wait_until_drawn()

    def find(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)"
        return self.browser.execute_script(script, selector)

    def wait_until(self, condition):
        WebDriverWait(self.browser, timeout=60, poll_frequency=0.05).until(lambda _: condition())

    def wait_until_drawn(self):
        def drawn():
            self.assertEqual(self.browser.get_log("browser"), [])
            return not self.find("figure:not([data-state=drawn])")

        self.wait_until(drawn)

    def save(self, figure):
        """Presses a figure's button, and parses the file that it saves."""
        downloads = {"behavior": "allow", "downloadPath": str(self.folder)}
        self.browser.execute_cdp_cmd("Browser.setDownloadBehavior", downloads)
        time.sleep(0.11)  # Chromium drops a page's downloads past ten in a second.
        self.find(f"figure[data-name='{figure}'] .save")[0].click()
        file = self.folder / f"{figure}.svg"
        self.wait_until(lambda: file.exists() and file.stat().st_size > 0)
        return ElementTree.parse(file).getroot()
