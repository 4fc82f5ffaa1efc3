"""`phonofsa serve` as a process, and its page in Chromium and, more briefly, in Firefox."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import urlopen

import pytest
from selenium import webdriver
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

import fsa
import maxent
from fsa import limits
from helpers import ROOT, WORDS
from visitor import Visitor

ENGLISH = "\n".join(fsa.read_lexicon("cmudict").words[::40])
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --window-size=1000,700 "
    "--force-prefers-reduced-motion"
)


@contextmanager
def serving(folder, **variables):
    """The server's process and its address, with its workspace in the folder."""
    command = [sys.executable, "-m", "maxent.cli", "serve", "--port", "0", "--workspace", folder]
    command += [] if "BROWSER" in variables else ["--no-browser"]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        cwd=ROOT,
        env=os.environ | variables,
        start_new_session=True,
    ) as process:
        try:
            address = re.search(r"http://\S+", process.stdout.readline().decode())[0]
            assert str(folder) in process.stdout.readline().decode()
            yield process, address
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
        return WebDriverWait(self.driver, 60, 0.05).until(lambda _: condition())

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
        self.driver.execute_script("document.execCommand('insertText', false, arguments[0])", text)

    def upload(self, selector, path):
        with self.leaving():
            self.one(selector).send_keys(str(path))
        self.finish()

    def keys(self, *keys):
        """Type, and give the element that then has the focus."""
        webdriver.ActionChains(self.driver).send_keys(*keys).perform()
        return self.driver.switch_to.active_element

    def value(self, selector):
        return self.one(selector).get_property("value")

    def download(self, selector, name):
        self.one(selector).click()
        self.until((self.downloads / name).exists)
        return self.downloads / name


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("workspace")) as (_, address):
        yield address


@pytest.fixture(scope="module")
def chromium(address, tmp_path_factory):
    chromium, chromedriver = shutil.which("chromium"), shutil.which("chromedriver")
    if not chromium or not chromedriver:
        pytest.skip("the page is tested in Chromium; install chromium and chromium-driver")
    options, downloads = webdriver.ChromeOptions(), tmp_path_factory.mktemp("downloads")
    options.binary_location = chromium
    # Chromium does not start as root with its sandbox on.
    for flag in FLAGS.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
    with webdriver.Chrome(options, webdriver.ChromeService(chromedriver)) as driver:
        yield Page(driver, address, downloads)


@pytest.fixture(scope="module")
def firefox(address, tmp_path_factory):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program or not (geckodriver := shutil.which("geckodriver")):
        pytest.skip("the page is also tested in Firefox; install it and geckodriver")
    options, downloads = webdriver.FirefoxOptions(), tmp_path_factory.mktemp("downloads")
    options.binary_location = program
    options.add_argument("--headless")
    options.set_preference("browser.download.folderList", 2)
    options.set_preference("browser.download.dir", str(downloads))
    with webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)) as driver:
        yield Page(driver, address, downloads)


@pytest.fixture
def page(request):
    """Chromium, whose console must stay free of errors; or Firefox, for a test that says so."""
    name = getattr(request, "param", "chromium")
    yield (browser := request.getfixturevalue(name))
    if name == "chromium":
        assert [
            line for line in browser.driver.get_log("browser") if line["level"] == "SEVERE"
        ] == []
    browser.driver.execute_script("sessionStorage.clear()")


in_both = pytest.mark.parametrize("page", ["chromium", "firefox"], indirect=True)


def test_every_section_opens_with_named_controls_and_fits_a_narrow_window(page):
    narrow = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    unnamed = """return [...document.querySelectorAll("textarea, select, input:not([type=hidden])")]
        .filter(control => !control.labels.length && !control.ariaLabel).map(c => c.name)"""
    page.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", narrow)
    try:
        for screen in "workspace", "allen", "derive", "tableaux", "learn", "score":
            page.open(screen)
            assert not page.all(".error"), screen
            assert page.driver.execute_script("return document.documentElement.scrollWidth") <= 360
            assert page.driver.execute_script(unnamed) == []
        assert "more columns" in page.until(lambda: page.all(".cue"))[0].text
        page.driver.execute_script("document.querySelector('.scroll').scrollLeft = 200")
        assert page.one("tbody td").rect["x"] > 0
    finally:
        page.driver.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_words_are_scored_by_keyboard_alone(page):
    page.open("score")
    assert any(page.keys(Keys.TAB).get_attribute("id") == "words" for _ in range(20))
    page.driver.switch_to.active_element.send_keys(Keys.CONTROL, "a")
    page.keys("k", Keys.ENTER, "NG AE1 P", Keys.UP)
    assert any(page.keys(Keys.TAB).text == "IPA symbols" for _ in range(10))
    page.keys(Keys.ENTER, Keys.TAB, *[Keys.RIGHT] * 3, Keys.ENTER)
    assert page.keys(Keys.TAB).text == "Score"
    with page.leaving():
        page.keys(Keys.ENTER)
    page.finish()
    assert page.driver.switch_to.active_element == page.one("#result")
    assert page.texts("tbody td:first-child") == ["kə", "NG AE1 P"]
    assert page.texts("tr:last-child td > .marked .shade3") == ["NG"]
    assert page.texts("td.number")[-2] == f"{maxent.score(['NG AE1 P']).penalty[0]:.3f}"


@in_both
def test_a_draft_survives_a_reload_and_back_shows_each_form_with_its_result(page):
    page.open("divide")
    page.paste("#words", "B Q AE1 ")
    page.one(".keypad summary").click()
    page.one(".keypad [value=ŋ]").click()
    page.driver.refresh()
    assert page.value("#words") == "B Q AE1 ŋ" and page.one("#stale").is_displayed()
    with page.leaving():
        page.one("#words").send_keys(Keys.CONTROL, Keys.ENTER)
    page.finish()
    assert "line 1: " in page.one("#words-field .error").text
    page.until(lambda: page.driver.switch_to.active_element == page.one(".error"))
    for word in "lemon", "holy":
        page.paste("#words", word)
        page.press(".buttons [name=action]")
    page.driver.back()
    page.until(lambda: page.driver.execute_script("return window.words?.value") == "lemon")
    assert page.texts("tbody td")[0] == "lemon" and not page.one("#stale").is_displayed()


@in_both
def test_a_list_is_uploaded_corrected_learned_downloaded_tried_and_renamed(page, write):
    listed = write("\n".join(f"{word[::-1]}\t{word}" for word in WORDS * 5), "kelimeler ş.txt")
    page.open("learn")
    page.upload("#lexicon-file", listed)
    assert not page.one("#lexicon").is_displayed()
    page.press(".answers :last-child")
    assert page.texts(".roles td")[1] == "words"
    page.paste("[name=was][value=i] + input", "ɪ")
    with page.leaving():
        page.keys(Keys.ENTER)
    page.finish()
    assert (page.value("#read"), page.value("#column")) == ("i=ɪ", "2")

    with page.leaving():  # Enter presses the button that the field is for
        page.one("#max_constraints").send_keys("6", Keys.ENTER)
    page.finish()
    assert "learn 'kelimeler ş.txt'" in page.one("#command").text
    name = re.search("workspace as “(.*)”", page.one("#result").text)[1]
    grammar = fsa.load(page.download("a.button", name))
    assert page.texts("tbody tr:not(.beneath) td:first-child") == grammar.show().constraint.tolist()
    page.press(".use-score")
    penalties = grammar.score(page.texts("tbody td:first-child")).penalty
    assert {f"{penalty:.3f}" for penalty in penalties} <= {*page.texts("td.number")}

    page.press("#to-workspace a")
    page.one("#models summary").click()
    page.paste("#models [name=name]", f"mine in {page.driver.name}")
    page.press("#models details[open] button")
    page.open("score")
    assert f"mine in {page.driver.name}.fsa" in page.one("#model-kept-0").text


def test_typed_words_are_used_again_once_the_file_is_set_aside(page, write):
    page.open("score")
    page.upload("#words-file", write("id,ipa\nx1,kæt\n", "items.csv"))
    page.press(".buttons [name=action]")
    assert "x1" in page.texts("td")
    Select(page.one("#words-kept-0")).select_by_index(0)
    page.paste("#words", "dɑɡ")
    page.driver.refresh()
    page.press(".buttons [name=action]")
    assert page.texts("tbody td:first-child") == ["dɑɡ"]


def test_a_file_that_is_too_large_is_refused_before_it_is_sent(page, write):
    os.truncate(path := write(""), limits.UPLOAD_BYTES + 1)
    page.open("score")
    page.one("#words-file").send_keys(str(path))
    assert "use the command" in page.one("#words-field .error").text
    assert page.one("#words").is_displayed() and page.value("#words-file") == ""


def test_a_long_job_is_found_again_after_an_upload_and_can_be_cancelled(page, write):
    page.open("tableaux")
    page.one(".more summary").click()
    page.paste("#bootstrap", "1000000")
    page.press(".buttons [name=action]", finish=False)
    page.until(lambda: "of 1,000,000" in page.one("#step").text)
    page.upload("#tableaux-file", write("Input,Output,Frequency,A\na,a,1,0\na,b,2,1", "next.csv"))
    assert page.one("#to-workspace").text == "Workspace 1 running"
    page.press("#result .downloads a", finish=False)
    page.press("#cancel")
    assert page.texts(".nothing") == ["Cancelled."] and page.value("#bootstrap") == "1000000"
    assert "next.csv" in page.one("#tableaux-kept-0").get_property("textContent")


def test_learning_shows_its_progress_and_can_be_stopped_with_a_grammar(page):
    page.open("learn")
    # With these the job runs for far longer than the test takes to stop it.
    page.driver.execute_script(
        "max_constraints.value = 2000; lexicon.value = arguments[0]", ENGLISH
    )
    page.press(".buttons [value=learn]", finish=False)
    place = page.one("#cancel").rect
    page.until(page.one("#stop").is_enabled)
    assert "so far" in page.one("#step").text and page.one("#cancel").rect == place
    page.press("#stop")
    assert "grammar so far" in page.one(".notices").text and "*[]" in page.texts("tbody td")


def test_features_are_edited_as_a_table_and_tab_begins_a_cell(page):
    page.open("learn")
    page.one("#take-features").click()
    page.one("#add-segment").click()
    page.keys("ʘ", Keys.TAB, Keys.ENTER, Keys.ENTER)
    page.one("#features-done").click()
    header, *_, last = (line.split("\t") for line in page.value("#features").split("\n"))
    assert last[:3] == ["ʘ", "+", "-"] and len(last) == len(header)
    page.paste("#features", "a")
    assert page.keys(Keys.TAB, "b").get_property("value") == "a\tb"
    assert page.keys(Keys.ESCAPE, Keys.TAB) != page.one("#features")


def test_a_grammar_is_written_from_the_library(page):
    page.open("derive")
    page.paste("#words", "pan")
    page.paste("#grammar", "NoCoda >> Dep")
    page.one("#library summary").click()
    page.one("#library [value='Max']").click()
    page.one("#library [value='Ident[F]']").click()
    page.keys("nasal")
    assert page.value("#grammar") == "NoCoda >> Dep >> Max >> Ident[nasal]"
    page.press(".buttons [name=action]")
    assert page.texts(".results td")[:2] == ["pan", "pa"]


def test_pasted_tableaux_are_fitted_and_their_text_stays_text(page):
    odd = "</textarea><b>&amp;"
    page.open("tableaux")
    pasted = f"Input\tOutput\tFrequency\t{odd}\n{odd}\t=1+1\t3\t0\n\t{odd}\t1\t1"
    page.paste("#tableaux", pasted)
    page.press(".buttons [name=action]")
    assert page.texts(".results td")[:2] == [odd, "1.099"]
    assert page.texts(".tableau th")[:2] == [odd, odd]
    assert page.value("#tableaux") == pasted
    assert not page.all("main b")
    page.until(lambda: page.one("img").get_property("naturalWidth"))
    assert ",'=1+1," in page.download("[href$='1.csv']", "predictions.csv").read_text()


@in_both
def test_the_browser_is_opened_by_a_private_file(page, tmp_path):
    with serving(tmp_path, BROWSER="true") as (_, address):
        (opener,) = page.until(lambda: list(tmp_path.glob("open-*.html")))
        page.driver.get(opener.as_uri())
        page.until(lambda: page.all("#words"))
        assert page.driver.current_url == address
        page.finish()
    assert not opener.exists()


def test_the_page_is_refused_without_its_key(address):
    root, key = address.rstrip("/").rsplit("/", 1)
    assert root.startswith("http://127.0.0.1:") and len(key) > 20
    with urlopen(f"{address}workspace") as reply:
        assert "default-src 'self'" in reply.headers["Content-Security-Policy"]
    for path in "", "workspace", "static/page.js", f"{key[:-1]}/workspace":
        with pytest.raises(HTTPError, match="403") as refusal:
            urlopen(f"{root}/{path}")
        assert key not in refusal.value.read().decode()


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGHUP, signal.SIGKILL])
def test_the_grammar_so_far_outlasts_ctrl_c_a_closed_terminal_and_a_crash(ending, tmp_path):
    form = {"action": "learn", "lexicon": ENGLISH, "max_constraints": "2000"}
    with serving(tmp_path) as (process, address):
        urlopen(f"{address}learn", urlencode(form).encode()).close()
        other = Visitor(tmp_path)
        (job,) = other.jobs.all()
        while job.running and not job.progress["keeps"]:
            time.sleep(0.05)
        # A terminal signals the workers too.
        (os.kill if ending == signal.SIGKILL else os.killpg)(process.pid, ending)
        assert process.wait(120) == (-ending if ending == signal.SIGKILL else 0)
    WebDriverWait(job, 120, 0.05).until(lambda job: job.end.get("state") == "done")
    assert fsa.load(other.workspace.path(other.model(job))).info["interrupted"]


def test_a_port_that_cannot_be_had_is_named(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        for port in taken.getsockname()[1], 70_000:
            assert "choose another --port" in run("serve", "--port", port, status=2).err


def test_other_commands_do_not_import_the_page():
    code = "import sys, maxent.cli.app; print({'flask', 'waitress', 'maxent.web'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT) == b"set()\n"
