"""A reader's first minute in Firefox and in WebKit. Each is skipped where it is not installed."""

import os
import shutil
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

STEP = "#sigmoid-derivative-2"
IN_VIEW = """const { top, bottom, width } = arguments[0].getBoundingClientRect();
return width > 0 && bottom > 0 && top < innerHeight"""
FONT = "return [...document.fonts].some((f) => f.family.includes('NCM-N') && f.status === 'loaded')"


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"no {names[0]}")


@contextmanager
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    options.set_preference("network.dns.disabled", True)  # so that it reaches only our server
    with webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver"))) as driver:
        yield driver


@contextmanager
def webkit():
    path, screen = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1"]
    with subprocess.Popen(screen, stdout=subprocess.PIPE, text=True) as display:
        try:
            environment = os.environ | {"DISPLAY": f":{display.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(path, env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as driver:
                yield driver
        finally:
            display.terminate()


@pytest.fixture(params=[firefox, webkit])
def driver(request):
    with request.param() as started:
        yield started


def test_reading_opening_a_step_searching_and_changing_language(driver, address):
    until = WebDriverWait(driver, 60, poll_frequency=0.1).until

    def shown(selector):
        def in_view(_):
            found = driver.find_elements(By.CSS_SELECTOR, selector)
            return next((each for each in found if driver.execute_script(IN_VIEW, each)), None)

        return until(in_view, selector)

    driver.get(f"{address}sigmoid/{STEP}")
    until(lambda _: driver.execute_script(FONT))
    shown(f"{STEP} mjx-math")
    shown(f"{STEP} .dv-mark").click()
    shown(f"{STEP} .dv-account")
    shown(".book-language").click()
    until(lambda _: driver.current_url == f"{address}zh/sigmoid/{STEP}")
    shown(f"{STEP} .dv-mark")
    shown(".book-search-button").click()
    shown("dialog input").send_keys("3.27")
    until(lambda _: driver.execute_script("return window.dvSearch?.('导数是什么').isWhole"))
    shown("dialog li a").click()
    shown("#book-loss-4 mjx-math")
    assert driver.execute_script("return document.documentElement.scrollWidth <= innerWidth")
