"""`phonofsa serve` as a process, and its page in Chromium."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from urllib.request import urlopen

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

import fsa
import maxent
from fsa import limits
from helpers import ROOT, WORDS
from maxent.web.screens import SCREENS

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1000,700 "
    "--force-prefers-reduced-motion"
)


@contextmanager
def serving(folder):
    """The server's process and its address, with its temporary files in the folder."""
    command = [sys.executable, "-m", "maxent.cli", "serve", "--port", "0", "--no-browser"]
    environment = os.environ | {"TMPDIR": str(folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=ROOT, env=environment) as process:
        try:
            yield process, re.search(r"http://\S+", process.stdout.readline().decode())[0]
        finally:
            process.terminate()


class Page:
    """The browser, worked as a user works it."""

    def __init__(self, driver, address, downloads):
        self.driver, self.address, self.downloads = driver, address, downloads

    def all(self, selector):
        return self.driver.find_elements("css selector", selector)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map(e => e.innerText.trim())"
        return self.driver.execute_script(script, selector)

    def until(self, condition):
        return WebDriverWait(self.driver, 120, 0.05).until(lambda _: condition())

    def finish(self):
        loaded = "return document.readyState == 'complete' && !document.getElementById('progress')"
        self.until(lambda: self.driver.execute_script(loaded))

    def open(self, screen):
        self.driver.get(self.address + screen)
        self.finish()

    @contextmanager
    def leaving(self):
        """What is done inside leads to another page."""
        self.driver.execute_script("window.old = true")
        yield
        self.until(lambda: self.driver.execute_script("return !window.old"))

    def press(self, selector, finish=True):
        with self.leaving():
            self.one(selector).click()
        if finish:
            self.finish()

    def paste(self, selector, text):
        self.one(selector).clear()
        self.one(selector).click()
        self.driver.execute_cdp_cmd("Input.insertText", {"text": text})

    def download(self, selector, name):
        self.one(selector).click()
        self.until((self.downloads / name).exists)
        return self.downloads / name


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not chromedriver:
        pytest.skip("the page is tested in Chromium; install chromium and chromium-driver")
    options, downloads = webdriver.ChromeOptions(), tmp_path_factory.mktemp("downloads")
    options.binary_location = chromium
    # Chromium does not start as root with its sandbox on.
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    with (
        serving(tmp_path_factory.mktemp("server")) as (_, address),
        webdriver.Chrome(options, webdriver.ChromeService(chromedriver)) as driver,
    ):
        yield Page(driver, address, downloads)


@pytest.fixture
def page(browser):
    """The browser, whose console must stay free of errors."""
    yield browser
    assert [line for line in browser.driver.get_log("browser") if line["level"] == "SEVERE"] == []
    browser.driver.execute_script("sessionStorage.clear()")


def test_every_screen_opens_on_a_result_with_named_controls_and_fits_a_narrow_window(page):
    narrow = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    unnamed = """return [...document.querySelectorAll("textarea, select, input:not([type=hidden])")]
        .filter(control => !control.labels.length).map(control => control.name)"""
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", narrow)
    try:
        for screen in SCREENS:
            page.open(screen)
            assert page.all("tbody tr") and not page.all(".error"), screen
            assert page.driver.execute_script("return document.documentElement.scrollWidth") <= 360
            assert page.driver.execute_script(unnamed) == []
    finally:
        page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_words_are_scored_by_keyboard_alone(page):
    def press(*keys):
        webdriver.ActionChains(page.driver).send_keys(*keys).perform()
        return page.driver.switch_to.active_element

    page.open("score")
    assert any(press(Keys.TAB).get_attribute("id") == "words" for _ in range(15))
    page.driver.switch_to.active_element.send_keys(Keys.CONTROL, "a")
    press("NG AE1 P", Keys.ENTER, "K AE1 T")
    assert any(press(Keys.TAB).text == "Score" for _ in range(15))
    with page.leaving():
        press(Keys.ENTER)
    page.finish()
    assert page.texts("tbody td > .marked .shade3") == ["NG"]
    penalty = maxent.score(["NG AE1 P"]).penalty[0]
    assert page.texts("td.number")[0] == f"{penalty:.3f}"


def test_a_draft_survives_a_reload_and_a_mistake_takes_the_focus(page):
    page.open("divide")
    page.paste("#words", "B Q AE1 ")
    page.one(".keypad summary").click()
    page.one(".keypad [value=ŋ]").click()
    page.driver.refresh()
    assert page.one("#words").get_property("value") == "B Q AE1 ŋ"
    with page.leaving():
        page.one("#words").send_keys(Keys.CONTROL, Keys.ENTER)
    page.finish()
    assert "line 1: " in page.one("#words-field .error").text
    page.until(lambda: page.driver.switch_to.active_element == page.one(".error"))


def test_a_list_is_uploaded_checked_learned_downloaded_and_tried(page, write):
    page.open("learn")
    page.one("#lexicon-file").send_keys(str(write("\n".join(WORDS * 5), "kelimeler ş.txt")))
    assert not page.one("#lexicon").is_displayed()
    page.press("[value=feature_table]")
    assert page.texts("tbody td:first-child") == ["a", "b", "i", "m", "p"]
    page.press("[value=learn]")
    assert "'kelimeler ş.txt'" in page.one("#command").text
    grammar = fsa.load(page.download("a.button", "grammar.fsa"))
    assert page.texts("tbody tr:not(.beneath) td:first-child") == grammar.show().constraint.tolist()
    page.press("#try-score")
    words = page.texts("tbody td:first-child")
    assert page.texts("td:nth-child(3)") == [f"{p:.3f}" for p in grammar.score(words).penalty]


def test_a_file_that_is_too_large_is_refused_before_it_is_sent(page, write):
    os.truncate(path := write(""), limits.UPLOAD_BYTES + 1)
    page.open("score")
    page.one("#words-file").send_keys(str(path))
    box = page.one("[name=words-kept]")
    assert "use the command" in box.get_property("validationMessage")
    box.click()
    assert page.one("#words").is_displayed()
    assert (
        page.one("#words-file").get_property("value") == box.get_property("validationMessage") == ""
    )


def test_a_long_job_outlives_a_reload_and_a_visit_and_can_be_cancelled(page):
    page.open("tableaux")
    page.one(".more summary").click()
    page.paste("#bootstrap", "100000")
    page.press("[name=action]", finish=False)
    page.driver.refresh()
    page.press("nav a:first-child")
    page.press("nav a:nth-child(4)", finish=False)
    page.press("#cancel")
    assert page.texts(".nothing") == ["Cancelled."]
    assert page.one("#bootstrap").get_property("value") == "100000"


def test_learning_shows_its_progress_and_can_be_stopped_with_a_grammar(page, write):
    words = fsa.read_lexicon("cmudict").words[::10]
    page.open("learn")
    # With these the job runs for far longer than the test takes to stop it.
    page.driver.execute_script("max_constraints.value = 2000; syllables.checked = true")
    page.one("#lexicon-file").send_keys(str(write("\n".join(words))))
    page.press("[value=learn]", finish=False)
    page.until(page.one("#stop").is_displayed)
    assert "constraints so far" in page.one("#step").text
    page.press("#stop")
    assert "grammar so far" in page.one(".notices").text
    assert page.texts("tbody td")[0] == "*[]"


def test_pasted_tableaux_are_fitted_and_their_text_stays_text(page):
    odd = "</textarea><b>&amp;"
    page.open("tableaux")
    pasted = f"Input\tOutput\tFrequency\t{odd}\n{odd}\t=1+1\t3\t0\n\t{odd}\t1\t1"
    page.paste("#tableaux", pasted)
    page.press("[name=action]")
    assert page.texts(".results td")[:2] == [odd, "1.099"]
    assert page.texts(".tableau th")[:2] == [odd, odd]
    assert page.one("#tableaux").get_property("value") == pasted
    assert not page.all("main b")
    assert page.one("img").get_property("naturalWidth") > 0
    assert ",'=1+1," in page.download("[href$='1.csv']", "predictions.csv").read_text()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_the_server_listens_on_loopback_and_leaves_nothing(ending, tmp_path_factory):
    folder = tmp_path_factory.mktemp("server")
    with serving(folder) as (process, address):
        assert address.startswith("http://127.0.0.1:")
        with urlopen(f"{address}learn") as reply:
            assert "default-src 'self'" in reply.headers["Content-Security-Policy"]
        assert list(folder.glob("phonofsa-*/*/lexicon*"))
        process.send_signal(ending)
        assert process.wait(60) == 0
    assert list(folder.iterdir()) == []


def test_a_port_that_cannot_be_had_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port in taken.getsockname()[1], 70_000:
            assert "choose another --port" in run("serve", "--port", port, status=2).err


def test_other_commands_do_not_import_the_page():
    code = "import sys, maxent.cli.app; print({'flask', 'waitress', 'maxent.web'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT) == b"set()\n"
