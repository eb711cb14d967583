"""The main path in Firefox, and in WebKit, which is Safari's engine."""

import os
import shutil
import subprocess
from contextlib import ExitStack

import pytest
from browsing import labels
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait
from selenium.webdriver.webkitgtk.service import Service as WebKitService
from studies import interview, make_study
from support import free_port

from dialogic.study.files import read_study

pytestmark = pytest.mark.slow
NO_BACKGROUND_NETWORK = {
    "network.dns.disabled": True,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.proxy.type": 0,
    "services.settings.server": "data:,",
    "dom.push.connection.enabled": False,
}


def program(*names):
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


def firefox(stack):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr", "firefox")
    options.add_argument("-headless")
    for name, value in NO_BACKGROUND_NETWORK.items():
        options.set_preference(name, value)
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(stack):
    """It has no headless mode, so it gets a screen of its own."""
    driver, command = program("WebKitWebDriver"), [program("Xvfb"), "-displayfd", "1"]
    command += ["-screen", "0", "1400x900x24", "-nolisten", "tcp"]
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    display = {"DISPLAY": f":{screen.stdout.readline().strip()}"}
    service = WebKitService(driver, port=free_port(), env=os.environ | display)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


@pytest.fixture(params=[firefox, webkit])
def driver(request, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.setenv("SE_OFFLINE", "true")  # Selenium then fetches no driver, and reports nothing
    with ExitStack() as stack:
        driver = stack.enter_context(request.param(stack))
        driver.set_window_size(1366, 800)
        yield driver


def test_from_the_name_to_the_report(driver, server):
    def see(selector, text=""):
        def found(_):
            shown = driver.find_elements(By.CSS_SELECTOR, selector)
            return next((each for each in shown if text in each.get_property("textContent")), None)

        return WebDriverWait(driver, 120, 0.1, [StaleElementReferenceException]).until(found, text)

    def press(*keys):
        ActionChains(driver).send_keys(*keys).perform()

    server.path = make_study(server.studies.folder / "Focus.dialogic", interview())
    driver.get(f"{server.address}#/{server.study.rpartition('/')[2]}/code")
    see("main input").send_keys("Anna", Keys.ENTER)
    see(".text .current", "Male.")
    press(Keys.ENTER, ",", "Paura", Keys.ENTER, "previs", Keys.ENTER)
    press(".", "no", Keys.ESCAPE, "Non risposta", Keys.ENTER)
    see(".text .current", "Sì, anche")
    press("/", Keys.ENTER, ".", "Da rileggere.", Keys.ENTER, "*", "2", "3")
    see(".text .current", "Manca")
    ActionChains(driver).key_down(Keys.CONTROL).send_keys("z").key_up(Keys.CONTROL).perform()
    see(".text .current", "anche per me")
    see("#saved", "✓ Salvato")
    driver.refresh()
    see(".text .current", "anche per me")
    ActionChains(driver).double_click(see(".tools .primary")).perform()
    see(".text .current", "Manca")
    see("#saved", "✓ Salvato")

    records = read_study(server.path)[0]
    assert labels(records) == ["judgment", "prediction", "non_answer", "comment", "confirmation"]
    assert records[0].spans[1]["themes"] == ["Paura"]
    assert [records[2].spans[0][key] for key in ("note", "starred")] == ["Da rileggere.", True]

    see("#top a", "Elenco").click()
    see("input[type=search]").send_keys("sera")
    see("h1", "1 stralcio")
    see("#top a", "Risultati").click()
    bar = see(".report svg .mark")
    assert driver.execute_script("return arguments[0].getBoundingClientRect().width", bar) > 0
