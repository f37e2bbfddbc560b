"""The web page in headless Chromium."""

import os
import shutil
from urllib.parse import quote

import pytest

from coref_features.resolver.output import html_page
from kb.starter import unpacked_starter
from tests.fixtures.serving import serving
from tests.support import unavailable

pytestmark = pytest.mark.slow

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage"),
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def start_browser(profile):
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        unavailable("needs Chromium: apt install chromium chromium-driver")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in [*FLAGS, f"--user-data-dir={profile}", *(["--no-sandbox"] if as_root else [])]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "SEVERE"})
    # With the driver's path given, Selenium has no need of its manager, which downloads.
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        return webdriver.Chrome(options, webdriver.ChromeService(driver))


class Page:
    def __init__(self, browser, url):
        self.browser, self.url = browser, url

    def open(self, route, heading):
        self.browser.get(f"{self.url}/#/{route}")
        self.wait_for("h1", heading)

    def resize(self, width, height=900):
        size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
        self.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)

    def texts(self, selector):
        script = "return [...document.querySelectorAll(arguments[0])].map((e) => e.textContent)"
        return self.browser.execute_script(script, selector)

    def wait_for(self, selector, text=""):
        from selenium.webdriver.support.wait import WebDriverWait

        WebDriverWait(self.browser, 120, 0.1).until(
            lambda _: any(text in each for each in self.texts(selector)), f"{selector}: {text}"
        )

    def press(self, *keys):
        from selenium.webdriver import ActionChains, Keys

        ActionChains(self.browser).send_keys(*(getattr(Keys, key, key) for key in keys)).perform()

    def tab_to(self, selector):
        for _ in range(40):
            if self.browser.execute_script(
                "return document.activeElement.matches(arguments[0])", selector
            ):
                return
            self.press("TAB")
        pytest.fail(f"Tab never reaches {selector}")


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with start_browser(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def page(browser, primer_url):
    page = Page(browser, primer_url)
    browser.get("about:blank")
    page.resize(1200)
    yield page
    # A script's error or a blocked request would be here. Refusals by our own server are not.
    logged = [entry["message"] for entry in browser.get_log("browser")]
    assert [message for message in logged if "status of 4" not in message] == []


def test_search_and_browse_by_keyboard(page):
    page.open("", "What a resolver knows")
    page.press("/", "compo")
    page.wait_for("#suggestions li", "composer")
    page.press("ARROW_DOWN", "ENTER")
    page.wait_for("h1", "composer")
    assert set(page.texts(".taxonomy text")) == {"musician", "composer", "Bach", "Handel"}
    assert page.texts(".bars dd")[:2] == ["80%", "15%"]
    page.tab_to(".taxonomy a")
    page.press("ENTER")
    page.wait_for("h1", "musician")
    page.tab_to("summary")
    page.press("ENTER")
    page.wait_for("details[open] blockquote", "The composer is a hypernym of the musician.")


def test_senses_are_apart_and_name_their_layer(page, namesakes_stack):
    with serving(namesakes_stack) as page.url:
        page.open("term?term=Quill", "Quill")
        assert page.texts(".entity .tag") == ["mine", "world", "world"]
        cache, firm, sailor = page.texts(".entity dl")
        assert ("cache" in cache, "Japan" in firm, "Japan" in sailor) == (True, True, False)
        assert "mine" in page.texts("summary .tag")
        page.open(f"term?term={quote('<b>Quill</b>')}", "<b>")
        assert page.texts(".entity h3") == ["<b>Quill</b>"]
        page.open("", "What a resolver knows")
        assert page.texts("ol strong") == ["mine", "world"]


def test_the_starters_overview_folds_wordnets_notice_and_promises_no_sentences(page):
    with serving(unpacked_starter()) as page.url:
        page.open("", "What a resolver knows")
        shown = page.browser.execute_script("return document.body.innerText")
        assert "WordNet 3.0 licence" in shown
        assert "Permission to use" not in shown and "sentences" not in shown
        page.tab_to("summary")
        page.press("ENTER")
        page.wait_for("details[open]", "Permission to use")


def test_an_unknown_term_gets_suggestions(page):
    page.open("term?term=compozer", "Nothing is known")
    assert page.texts(".chips a") == ["composer"]


def test_a_pair_is_explained(page):
    page.open("pair", "Explain a pair")
    assert page.texts(".reason.direct h3") == ["Bach is an instance of composerMined"]
    assert "instance_of0.90" in page.texts("summary")
    page.tab_to("[name=a]")
    page.press("the government", "TAB", "it", "TAB", "collect", "ENTER")
    page.wait_for(".reason h3", "government is a subject of “collect”")


def test_text_stays_text(page):
    page.open("term?term=markup", "markup")
    assert "<b>tag</b>" in page.texts("summary .word")
    page.open(f"pair?a={quote('<b>x</b>')}&b=markup", "Explain a pair")
    assert "<b>x</b>" in page.texts("main strong")
    assert page.texts("main b") == []


def test_a_narrow_screen_needs_no_scrolling_sideways_and_no_other_host(page):
    page.resize(340)
    routes = {"": "What", "term?term=Internal+Revenue+Service": "Internal", "pair": "Explain"}
    for route, heading in (routes | {"resolve": "Resolve"}).items():
        page.open(route, heading)
        assert page.browser.execute_script("return document.documentElement.scrollWidth") <= 340
    loaded = page.browser.execute_script("return performance.getEntriesByType('resource')")
    assert loaded
    assert all(entry["name"].startswith(page.url) for entry in loaded)


def test_it_asks_for_the_token(page, primer_kb):
    with serving(primer_kb, token="sésame") as page.url:
        page.open("term?term=Bach", "needs its token")
        page.tab_to("[name=token]")
        page.press("wrong", "ENTER")
        page.wait_for(".error", "refused that token")
        page.tab_to("[name=token]")
        page.press("sésame", "ENTER")
        page.wait_for("h1", "Bach")


def test_pasted_text_comes_back_with_its_chains(page, nlp):
    text = "😀 <b>Hello</b>. Helen founded a bakery. She loved it."
    page.open("resolve", "Resolve a text")
    page.browser.execute_script("document.querySelector('textarea').value = arguments[0]", text)
    page.tab_to("form.fields button")
    page.press("ENTER")
    page.wait_for(".mention", "Helen")
    assert page.texts(".text") == [text]
    assert page.texts("main b") == []
    page.tab_to(".mention")
    while page.texts("[aria-pressed=true]") != ["She"]:
        page.press("TAB")
        assert page.texts(".mention:focus")
    assert page.texts(".mention.lit") == ["Helen", "She"]
    assert "She refers to Helen" in page.texts("#why")[0]
    page.wait_for("#why .reason")


@pytest.mark.usefixtures("accurate")
def test_the_model_can_be_chosen(page, primer_kb):
    with serving(primer_kb, models=["fast", "accurate"]) as page.url:
        page.open("resolve", "Resolve a text")
        assert page.texts("option") == ["fast", "accurate"]
        page.tab_to("select")
        page.press("ARROW_DOWN")
        page.tab_to("form.fields button")
        page.press("ENTER")
        page.wait_for("#why", "the encoder gives")


def resolve(page, text):
    page.open("resolve", "Resolve a text")
    page.browser.execute_script("document.querySelector('textarea').value = arguments[0]", text)
    page.browser.execute_script("document.querySelector('form.fields').requestSubmit()")


@pytest.mark.usefixtures("nlp")
@pytest.mark.parametrize("width", [1200, 360])
def test_reasons_stay_in_view_and_a_reload_or_back_loses_nothing(page, width):
    text = "Helen founded a bakery. She loved it.\n\n" * 60
    run = page.browser.execute_script
    page.resize(width, 700)
    resolve(page, text)
    page.wait_for(".mention", "Helen")
    run("document.querySelectorAll('.mention')[121].focus()")
    page.wait_for("#why .reason")
    box = run("return document.querySelector('#why').getBoundingClientRect()")
    place, why = run("return scrollY"), page.texts("#why p")[:2]
    assert place > 1000 and 0 < box["top"] < 600
    run("document.querySelector('nav a').click()")
    page.wait_for("h1", "What a resolver knows")
    for action in (page.browser.back, page.browser.refresh):
        action()
        page.wait_for("#why .reason")
        assert run("return document.querySelector('textarea').value") == text
        assert (run("return scrollY"), page.texts("#why p")[:2]) == (
            pytest.approx(place, abs=60),
            why,
        )
    run("sessionStorage.clear()")


def test_a_text_that_is_too_long_is_told_so(page, primer_kb):
    with serving(primer_kb, max_text=10) as page.url:
        resolve(page, "Twelve signs")
        page.wait_for(".error", "2 characters too long")


def test_the_same_search_works_after_a_failure(page, primer_kb, tmp_path):
    path = shutil.copy(primer_kb, tmp_path / "kb.sqlite")
    with serving(path) as page.url:
        os.rename(path, tmp_path / "away")
        page.open("term?term=Bach", "did not work")
        os.rename(tmp_path / "away", path)
        page.press("/", "Bach", "ENTER")
        page.wait_for("h1", "Bach")
    page.browser.get_log("browser")  # the 503 was meant


def test_the_rest_of_a_long_list_can_be_reached(page):
    page.open("term?term=composer&limit=1", "composer")
    assert "Handel" not in page.texts("summary .word")
    page.browser.execute_script("document.querySelector('.more:not([hidden])').click()")
    page.wait_for("summary .word", "Handel")


def test_a_saved_page_keeps_a_chain_lit_and_links_both_ways(page, resolver, tmp_path):
    (path := tmp_path / "page.html").write_text(
        html_page([resolver.resolve("Helen founded a bakery. She loved it.")]), encoding="utf-8"
    )
    page.browser.get(path.as_uri())
    page.press("TAB", "TAB", "TAB", "ENTER")
    assert page.texts(".text .lit") == ["Helen", "She"]
    assert "She → Helen" in page.texts("details[open] li.chosen:focus-within")[0]
    page.press("ENTER")
    assert page.texts("mark:focus") == ["She"]
