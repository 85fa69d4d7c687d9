import itertools
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text
from sklearn.manifold import trustworthiness

import polyseme as ps
from polyseme.plots import tsne
from polyseme.plots.labels import place_labels
from polyseme.plots.scene import Scene

AWKWARD = [
    "</script><script>injected=1</script>",
    "<img src=x onerror=injected=1>",
    r"$\frac$",
    "$5-$6",
    "_under",
    "a&amp;b",
]


def random_vectors(words, dim=20):
    return ps.Vectors(words, np.random.default_rng(0).normal(size=(len(words), dim)))


def svg_texts(path):
    return {node.text for node in ElementTree.parse(path).findall(".//{*}text")}


@pytest.mark.parametrize("repellers", [1024, 200])
def test_tsne_keeps_neighbours_that_pca_loses(monkeypatch, repellers):
    monkeypatch.setattr(tsne, "REPELLERS", repellers)
    points = np.eye(20).repeat(20, axis=0) + np.random.default_rng(0).normal(0, 0.1, (400, 20))
    layouts = [ps.plots.project(points, method) for method in ("tsne", "pca")]
    kept = [trustworthiness(points, layout, metric="cosine") for layout in layouts]
    assert kept[0] > 0.97 > 0.93 > kept[1]
    assert (layouts[0] == ps.plots.project(points)).all()


def test_forces_match_plain_numpy():
    random = np.random.default_rng(0)
    layout, (pull, push) = np.float32(random.normal(size=(30, 2))), np.zeros((2, 30, 2), "f")
    p = tsne._affinities(random_vectors(list(map(str, range(30)))).unit)
    edges = p.indptr.astype(np.int64), p.indices.astype(np.int32), p.data
    total = tsne._forces(layout, *edges, layout.T.copy(), pull, push, (0, 30))
    deltas = layout[:, None] - layout
    q = 1 / (1 + (deltas**2).sum(axis=2))
    np.testing.assert_allclose(pull, np.einsum("ij,ijk->ik", p.toarray() * q, deltas), atol=1e-5)
    np.testing.assert_allclose(push, np.einsum("ij,ijk->ik", q * q, deltas), atol=1e-4)
    assert total == pytest.approx(q.sum(), rel=1e-5)


@pytest.mark.parametrize("rows", [np.ones((1, 3)), np.ones((12, 1)), np.zeros((12, 3))])
def test_points_with_no_spread_still_get_places(rows):
    assert np.isfinite(ps.plots.project(rows)).all()


@given(st.lists(st.tuples(*[st.integers(0, 100)] * 2, st.integers(5, 60)), min_size=1, max_size=25))
def test_placed_labels_stay_in_the_frame_and_apart(labels):
    anchors = np.array([label[:2] for label in labels], float)
    sizes = np.array([(width, 10) for *_, width in labels], float)
    places = place_labels(anchors, sizes, (100, 100), anchors)
    centres = [(anchors[i] + place[:2], sizes[i]) for i, place in enumerate(places) if place]
    for centre, size in centres:
        assert (np.abs(centre - 50) <= 50 - size / 2 + 1e-9).all()
    for (one, size), (other, other_size) in itertools.combinations(centres, 2):
        assert (np.abs(one - other) >= (size + other_size) / 2 - 1e-9).any()


def test_labels_do_not_overlap_as_matplotlib_draws_them():
    plot = ps.plots.word_map(random_vectors([f"word{'W' * (n % 5)}{n}" for n in range(150)]))
    FigureCanvasAgg(plot).draw()
    boxes = [Text.get_window_extent(text) for text in plot.axes[0].texts]
    assert isinstance(plot, Figure)
    assert len(boxes) >= 147  # t-SNE is chaotic, so a few may land where there is no room.
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_labels_with_no_room_are_counted(tmp_path):
    crowd = Scene("Crowd", np.zeros((90, 2)), labels=[f"a long label {n}" for n in range(90)])
    with pytest.warns(ps.PolysemeWarning, match="had no room"):
        ps.plots.Plot(crowd).save(tmp_path / "crowd.png")


def test_words_stay_text_in_pictures(tmp_path):
    words = [*AWKWARD, "bell\a"]
    ps.plots.word_map(random_vectors(words), {w: [w] for w in words}).save(tmp_path / "map.svg")
    assert {*AWKWARD, "bell\ufffd"} <= svg_texts(tmp_path / "map.svg")


def test_choosing_words(vectors):
    assert ps.plots.word_map(vectors, ranks=(3, 5)).scene.labels == vectors.words[2:5]
    near = ps.plots.neighbourhood_map(vectors, "piano", 4).scene.labels
    assert near == ["piano", *vectors.similar("piano", 4).words]
    with pytest.warns(ps.PolysemeWarning, match="left out: xyzzy"):
        assert ps.plots.word_map(vectors, ["otter", "xyzzy"]).scene.labels == ["otter"]


def test_arrows_state_how_parallel_they_are():
    square = ps.Vectors([*"abcd"], [[1, 1, 0], [-1, 1, 0], [1, 0, 1], [-1, 0, 1]])
    assert "arrows: 1.00" in ps.plots.analogy_map(square, [("a", "b"), ("c", "d")]).scene.subtitle
    assert "arrows: 0.00" in ps.plots.analogy_map(square, [("a", "b"), ("a", "c")]).scene.subtitle


def test_a_histogram_accounts_for_a_runaway_document():
    scene = ps.plots.document_lengths(["a b c"] * 300 + ["a " * 9000]).scene
    assert scene.points[:, 1].sum() == 300
    assert "longest 1 " in scene.subtitle


def test_the_tree_and_the_map_show_both_senses(corpus, vectors):
    uses = ps.senses.contexts(corpus, "bank")
    truth = [use.document[:5] for use in uses]
    scene = ps.plots.sense_map(uses, truth, vectors=vectors).scene
    assert [name[:5] for name in scene.legend] == ["river", "money"]
    assert trustworthiness(np.c_[scene.groups], scene.points, n_neighbors=1) > 0.6
    model = ps.senses.HyperLex().fit(uses)
    scene = ps.plots.hyperlex_tree(model).scene
    drawn = {(scene.labels[parent], scene.labels[child]) for parent, child in scene.links}
    assert drawn <= {(branch.parent, branch.word) for branch in model.tree()}
    assert len(drawn) == len(scene.labels) - 1 > 4


@pytest.mark.parametrize(
    ("of_text", "options", "title"),
    [
        (False, "", "Words ranked 1 to"),
        (False, "--ranks 2 30 --method pca", "Words ranked 2 to 30 by frequency"),
        (False, "--words otter loan piano", "Map of 3 words"),
        (False, "--near otter loan -k 5", "Neighbours of otter, loan"),
        (False, "--pairs otter trout loan debt", "otter → trout"),
        (False, "--loss", "Training loss"),
        (True, "--chart document-lengths", "Document length"),
        (True, "--chart sentence-lengths", "Sentence length"),
        (True, "--chart rank-frequency", "Word frequency by rank"),
        (True, "--senses bank", "180 uses of bank"),
        (True, "--hyperlex bank", "HyperLex tree of bank"),
    ],
)
def test_each_figure_as_a_picture_and_a_page(
    cli, page, corpus, saved, tmp_path, of_text, options, title
):
    for name in ("plot.svg", "plot.html"):
        result = cli(
            "plot", corpus.path if of_text else saved, "-o", tmp_path / name, *options.split()
        )
        assert result.status == 0, result.err
    assert any(title in (text or "") for text in svg_texts(tmp_path / "plot.svg"))
    page.goto((tmp_path / "plot.html").as_uri())
    page.wait_for_function("() => document.querySelector('canvas')?.viewer.view?.visible.length")
    assert title in page.inner_text("figcaption")


def test_a_sense_map_shows_the_senses_of_a_given_model(cli, corpus, tmp_path):
    (rules := tmp_path / "rules.csv").write_text("word,pattern,sense\nbank,otter,wet\nbank,*,dry\n")
    command = "plot", corpus.path, "-o", tmp_path / "map.svg", "--model", rules
    assert "--senses" in cli(*command).err
    assert cli(*command, "--senses", "bank").status == 0
    assert {"wet", "dry"} <= {(text or "")[:3] for text in svg_texts(tmp_path / "map.svg")}


def test_a_page_zooms_finds_words_and_shows_them_as_text(page, tmp_path):
    words = [*AWKWARD, *(f"word{n}" for n in range(600))]
    ps.plots.word_map(random_vectors(words), words).save(tmp_path / "map.html")
    page.goto((tmp_path / "map.html").as_uri())
    page.fill("input", AWKWARD[1])
    page.wait_for_function(
        "() => document.querySelector('canvas').viewer.view.visible.length < 600"
    )
    page.hover("canvas")
    assert page.inner_text(".tip") == AWKWARD[1]
    boxes = page.evaluate("document.querySelector('canvas').viewer.labeller.boxes")
    assert len(boxes) > 50
    for a, b in itertools.combinations(boxes, 2):
        beside = a["left"] + a["width"] <= b["left"] or b["left"] + b["width"] <= a["left"]
        assert beside or abs(a["top"] - b["top"]) >= a["height"] - 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("-o map.jpg", ".png, .svg"),
        ("-o map.png --loss --near otter", "one figure"),
        ("-o map.png --pairs otter", "no partner"),
        ("-o map.png --near ottr", "Did you mean otter"),
        ("-o map.png --ranks 900 999", "ranks must"),
        ("-o map.png --seed -1", "seed must"),
    ],
)
def test_mistakes_are_named(cli, saved, tmp_path, monkeypatch, options, message):
    monkeypatch.chdir(tmp_path)
    assert message in cli("plot", saved, *options.split()).err
    assert not list(tmp_path.glob("map.*"))


def test_a_word_list_and_a_png(cli, saved, tmp_path):
    (tmp_path / "words.txt").write_text("Otter\nloan\n")
    found = cli(
        "plot", saved, "-o", tmp_path / "a.png", "--word-list", tmp_path / "words.txt", "--json"
    )
    assert found.json["title"] == "Map of 2 words"
    assert (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")


def test_letters_that_the_font_lacks_get_one_warning(tmp_path):
    plot = ps.plots.word_map(random_vectors(["猫", "狗"]))
    with pytest.warns(ps.PolysemeWarning, match="boxes") as caught:
        plot.save(tmp_path / "map.png")
        plot.save(tmp_path / "map.svg")
    assert len(caught) == 1
