import os
import shutil

import numpy as np
import pytest

import polyseme as ps

TOPICS = {
    "river": "otter heron reeds current water boat fishing stream willow mud trout bridge flood",
    "money": "loan credit interest deposit savings cash debt account cheque profit coin tax vault",
    "music": "guitar drum melody chord concert singer rhythm piano violin album tune choir stage",
}
FILLER = "the a of and in to was near with that"
BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def articles():
    """Pairs of topic and text. "bank" is used about rivers and about money."""
    random, found = np.random.default_rng(0), []
    for topic, count in zip(TOPICS, (50, 40, 30), strict=True):
        for _ in range(count):
            sentences = []
            for number in range(6):
                words = [
                    *random.choice(TOPICS[topic].split(), 7),
                    *random.choice(FILLER.split(), 4),
                ]
                words += ["bank"] * (topic != "music" and number % 3 == 0)
                sentences.append(" ".join(random.permutation(words)).capitalize() + ".")
            found.append((topic, " ".join(sentences)))
    return found


@pytest.fixture(scope="session")
def folder(articles, tmp_path_factory):
    root = tmp_path_factory.mktemp("articles")
    for number, (topic, text) in enumerate(articles):
        (root / topic).mkdir(exist_ok=True)
        (root / topic / f"{number:03}.txt").write_text(text)
    return root


@pytest.fixture(scope="session")
def corpus(folder):
    return ps.prepare(folder)


@pytest.fixture(scope="session")
def vectors(corpus):
    return ps.train(corpus, ps.SkipGram(dim=24, window=6, epochs=20, sample=0), threads=1)


@pytest.fixture(scope="session")
def saved(vectors, tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "articles.vectors"
    vectors.save(path)
    return path


# Playwright keeps an event loop running, so it is stopped before other modules' tests begin.
@pytest.fixture(scope="module")
def browser():
    """Chromium from the PATH, or the program that the variable CHROMIUM names."""
    api = pytest.importorskip("playwright.sync_api")
    names = [os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        pytest.skip("Chromium is not installed")
    with api.sync_playwright() as playwright:
        api.expect.set_options(timeout=30_000)
        yield playwright.chromium.launch(executable_path=program, args=BROWSER_FLAGS)


@pytest.fixture
def page(browser):
    """A tab. A script error, injected markup or an outside request fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 800})
    tab, faults = context.new_page(), []
    local = ("file:", "data:", "http://127.0.0.1:")
    tab.set_default_timeout(30_000)
    tab.on("pageerror", lambda error: faults.append(error))
    tab.on("console", lambda said: "Content Security" in said.text and faults.append(said.text))
    tab.on("request", lambda request: request.url.startswith(local) or faults.append(request.url))
    yield tab
    assert not tab.evaluate("window.injected")
    context.close()
    assert not faults
