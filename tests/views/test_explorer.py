import http.client
import json
import signal
import subprocess
import sys
from urllib.parse import urlencode, urlsplit

import numpy as np
import polars as pl
import pytest

import polyseme as ps
from polyseme.explorer.queries import parse_sum
from polyseme.explorer.server import listen
from polyseme.explorer.study import open_sources
from polyseme.text.tables import read_table

expect = pytest.importorskip("playwright.sync_api").expect
MARKUP = "<img src=x onerror=injected=1>"
VIEWER = "document.querySelector('canvas')?.viewer"


@pytest.fixture(scope="module")
def site(articles, corpus, saved, tmp_path_factory):
    """The address of a real `polyseme explore` process, with two models."""
    folder = tmp_path_factory.mktemp("site")
    texts = [f"=bank {MARKUP} {articles[0][1]}", *(text for _, text in articles[1:])]
    names = [MARKUP, *(f"{topic} {n}" for n, (topic, _) in enumerate(articles[1:], 1))]
    pl.DataFrame({"id": names, "text": texts}).write_csv(folder / "articles.csv")
    ps.export(ps.train(corpus, ps.CBOW(dim=8), threads=1), folder / "other.txt", "glove")
    sources = [folder / "articles.csv", saved, folder / "other.txt"]
    command = [sys.executable, "-m", "polyseme", "explore", *sources, "--port", "0", "--no-browser"]
    with subprocess.Popen([*command, "--json"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield json.loads("".join(server.stdout.readline() for _ in range(3)))["address"]
            server.send_signal(signal.SIGINT)
            assert server.wait(30) == 0
        finally:
            server.kill()


def get(site, path, **headers):
    connection = http.client.HTTPConnection(urlsplit(site).netloc)
    connection.request("GET", path, headers={k.replace("_", "-"): v for k, v in headers.items()})
    response = connection.getresponse()
    return response.status, response.read().decode()


def search(page, query):
    page.fill("header input", query)
    page.press("header input", "Enter")


def test_search_suggestions_sums_and_the_back_button(site, page, vectors):
    page.goto(site)
    page.fill("header input", "Ott")
    page.get_by_role("option", name="otter").click()
    expect(page.locator(".ranked a")).to_have_text(vectors.similar("otter", 12).words)
    expect(page.locator(".usage .line b").first).to_have_text("otter", ignore_case=True)
    search(page, "loan - cash + piano")
    wanted = vectors.similar(["loan", "piano"], 12, negative="cash").words
    expect(page.locator(".ranked a")).to_have_text(wanted)
    page.go_back()
    expect(page.locator("h2")).to_contain_text("otter")
    expect(page.locator("header input")).to_have_value("otter")
    search(page, MARKUP)
    expect(page.get_by_role("alert")).to_contain_text(MARKUP)


def test_the_map_picks_words_and_its_position_is_shared(site, page):
    page.goto(f"{site}#q=piano")
    page.wait_for_function(f"() => {VIEWER}?.view")
    box = page.evaluate(f"{VIEWER}.labeller.boxes[1]")
    page.click("canvas", position={"x": box["left"] + 5, "y": box["top"] + 5})
    expect(page.locator("h2")).to_contain_text(box["label"])
    page.hover("canvas")
    page.mouse.wheel(0, -400)
    page.wait_for_url("**at=*")
    zoom = page.evaluate(f"{VIEWER}.camera.zoom")
    page.reload()
    page.wait_for_function(f"() => {VIEWER}?.view")
    assert page.evaluate(f"{VIEWER}.camera.zoom") == pytest.approx(zoom, rel=1e-3)
    assert zoom > 2


def test_documents_are_clustered_searched_and_read(site, page):
    page.goto(f"{site}#view=documents")
    expect(page.locator(".cluster")).to_have_count(3)
    page.wait_for_function(f"() => {VIEWER}?.view?.visible.length == 120")
    search(page, "violin concert")
    page.locator(".ranked a").first.click()
    expect(page.locator("h2")).to_contain_text("music")
    page.goto(f"{site}#view=documents&document=0")
    expect(page.locator("h2")).to_have_text(MARKUP)
    expect(page.locator(".text")).to_contain_text(MARKUP)


def test_two_models_side_by_side(site, page, vectors):
    page.goto(f"{site}#view=compare&q=otter")
    left, right = page.locator("section").first, page.locator("section").last
    expect(left.locator("a")).to_have_text(vectors.similar("otter", 20).words)
    expect(right).to_contain_text("8 dimensions")
    right.locator("select").select_option("0")
    expect(page.locator("main")).to_contain_text("share 20 of the 20")


def test_senses_are_renamed_corrected_merged_and_downloaded(site, page, tmp_path, cli):
    page.goto(f"{site}#view=senses")
    search(page, "bank")
    expect(page.locator(".sense")).to_have_count(2)
    for place, name in enumerate(["shore", MARKUP]):
        page.locator(".sense input").nth(place).fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_label(f"Name of sense {name}")).to_be_visible()
    page.once("dialog", lambda dialog: dialog.accept("=new"))
    page.get_by_label("Sense of this line").first.select_option("")
    expect(page.locator(".sense")).to_have_count(3)
    expect(page.get_by_role("status")).to_contain_text("1 corrected")
    page.reload()
    with page.expect_download() as download:
        page.get_by_text("Download labels").click()
    download.value.save_as(path := tmp_path / download.value.suggested_filename)
    table = read_table(path)
    assert table.filter(labelled_by="person")["sense"].to_list() == ["=new"]
    assert set(table.filter(pl.col("document").str.starts_with("money"))["sense"]) <= {
        MARKUP,
        "=new",
    }
    assert "\t=" not in path.read_text()
    assert (
        cli("senses", "train", path, "-o", tmp_path / "model", "--method", "decision-list").status
        == 0
    )
    page.get_by_label("Merge =new into").select_option("shore")
    expect(page.locator(".sense")).to_have_count(2)
    page.go_back()
    expect(page.locator(".sense")).to_have_count(3)


def test_a_few_corrections_relabel_the_rest(site):
    def senses(edits):
        query = urlencode({"q": "bank", "edits": json.dumps(edits), "order": "text", "page": 4})
        return json.loads(get(site, f"/api/senses?{query}")[1])

    merged = [[sense["name"], "shore"] for sense in senses([])["senses"]]
    assert len(senses(merged)["senses"]) == 1
    found = senses([*merged, *([row, "money"] for row in (110, 140, 170))])
    assert sum(line["sense"] == "money" and not line["corrected"] for line in found["lines"]) >= 5
    assert found["senses"][0]["name"] == "shore"
    assert found["senses"][0]["uses"] >= 100  # The uses about rivers stay.


def test_only_its_own_name_and_page_are_answered(site):
    assert get(site, "/api/about", Host="localhost:1")[0] == 200
    assert get(site, "/api/about", Host="elsewhere.invalid")[0] == 400
    assert get(site, "/api/about", Sec_Fetch_Site="cross-site")[0] == 403


@pytest.mark.parametrize(
    "path", ["/../server.py", "/%2e%2e/server.py", "/articles.csv", "/web/app.js"]
)
def test_no_other_file_is_served(site, path):
    assert get(site, path)[0] == 404


@pytest.mark.parametrize(
    "question",
    [
        "neighbours",
        "neighbours?q=otter&model=7",
        "neighbours?q=otter&k=x",
        "neighbours?q=otter&study=1",
        "document?row=-1",
        "senses?q=bank&edits=[[",
        "senses?q=bank&edits=[[9999,%22a%22]]",
        "senses?q=bank&edits=[[%22zz%22,%22a%22]]",
        "senses?q=bank&order=zz",
        "senses?q=xyzzy",
    ],
)
def test_a_broken_link_gets_a_message(site, question):
    assert get(site, f"/api/{question}")[0] == 400


@pytest.mark.parametrize(
    ("query", "added", "taken"),
    [
        ("new york -man", ["new york"], ["man"]),
        ("well-known", ["well-known"], []),
        ("c++ + man", ["c++", "man"], []),
        ("-5", ["-5"], []),
        ("a-b+man", ["a", "man"], ["b"]),
    ],
)
def test_sums(query, added, taken):
    assert parse_sum(query, ps.Vectors(["c++", "-5", "man"], np.eye(3))) == (added, taken)


def test_sources_are_told_apart(vectors, folder, tmp_path):
    for kind in ("word2vec", "word2vec-binary", "glove"):
        ps.export(vectors, tmp_path / kind, kind)
    corpus, models = open_sources([*sorted(tmp_path.glob("[wg]*")), vectors, vectors])
    assert (corpus, len(models)) == (None, 5)
    assert open_sources([folder / "river" / "000.txt"])[1] == {}


def test_it_listens_on_loopback_and_names_a_busy_port():
    with listen(0) as first:
        host, port = first.getsockname()
        assert host == "127.0.0.1"
        with pytest.raises(ps.SettingError, match=str(port)):
            listen(port)
