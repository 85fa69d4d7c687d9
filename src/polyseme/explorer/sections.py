"""The sections of the report."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from polyseme.corpus.statistics import stats
from polyseme.explorer.sense_answers import sides
from polyseme.explorer.study import Study, describe, example_words
from polyseme.plots import charts
from polyseme.plots.documents import cluster_scene, mapped_rows
from polyseme.plots.pages import Content, Markup, element, embedded
from polyseme.plots.scene import group_colour
from polyseme.plots.senses import uses_scene
from polyseme.plots.words import ranked_words
from polyseme.senses.summaries import summarize

MAPPED_WORDS = 3_000
MAPPED_DOCUMENTS = 10_000
MAPPED_USES = 1_000
AMBIGUOUS_WORDS = 6
SETTINGS = ("window", "epochs", "min_count", "negative", "sample", "rate", "x_max")


def corpus(study: Study) -> Content:
    counted = stats(study.corpus, top=30)
    summary = counted.summary()
    totals = {name: summary[name] for name in ("documents", "sentences", "tokens", "words")}
    if counted.empty_documents:
        totals["empty documents"] = counted.empty_documents
    draw = charts.document_lengths, charts.sentence_lengths, charts.rank_frequency
    return [
        element("div", (_total(name, value) for name, value in totals.items()), class_="totals"),
        element("div", (embedded(chart(study.corpus).scene) for chart in draw), class_="row"),
        element("h3", "The commonest words"),
        _chips((common.word, f"{common.count:,}") for common in counted.commonest),
    ]


def training(study: Study) -> Content:
    provenance = study.vectors.provenance
    settings = provenance.get("settings", {})
    shown = {name.replace("_", " "): value for name, value in settings.items() if name in SETTINGS}
    facts = [
        element("p", f"The word vectors: {describe(study.vectors)}."),
        _chips((name, str(value)) for name, value in shown.items()),
    ]
    curve = embedded(charts.loss_curve(study.vectors).scene) if provenance.get("losses") else ""
    return element("div", element("div", facts), curve, class_="row")


def neighbours(study: Study, words: Sequence[str]) -> Content:
    words = words or example_words(study.vectors)
    rows = (
        [element("b", word), _chips((other, f"{score:.2f}") for other, score in found)]
        for word, found in zip(words, study.vectors.similar_batch(words, 7), strict=True)
    )
    return _table(["Word", "Nearest words, with their cosines"], rows)


def word_map(study: Study) -> Content:
    scene = ranked_words(study.vectors, (1, MAPPED_WORDS), seed=study.seed)
    hint = "Drag to move. Double-click, or scroll with Ctrl held, to zoom in on rarer words."
    return [embedded(scene), element("p", hint, class_="muted")]


def clusters(study: Study) -> Content:
    found = study.clustering
    notes = (
        [f"The number of clusters, {len(found.clusters)}, was chosen from the data."]
        if found.k_scores
        else []
    )
    if found.empty:
        notes.append(f"Documents left out for having no usable word: {len(found.empty):,}.")
    if score := found.agreement:
        notes.append(f"Against {score.source}, NMI is {score.nmi:.2f} and ARI {score.ari:.2f}.")
    rows = (
        [
            _named(str(group.number), group.number),
            f"{group.size:,}",
            ", ".join(group.keywords),
            [element("div", m.document, title=m.opening, class_="muted") for m in group.typical],
        ]
        for group in found.clusters
    )
    scene = cluster_scene(found, mapped_rows(found, MAPPED_DOCUMENTS), seed=study.seed)
    table = _table(["Cluster", "Size", "Keywords", "Most typical documents"], rows)
    return [element("p", " ".join(notes)), embedded(scene), table]


def senses(study: Study, words: Sequence[str]) -> Content:
    if words:
        return [_word_senses(study, word) for word in words]
    ranked = study.ambiguous_words
    return [
        element("p", "The words whose uses part most clearly into groups. No one labelled them."),
        _chips((found.word, f"{found.count:,}") for found in ranked),
        [_word_senses(study, found.word) for found in ranked[:AMBIGUOUS_WORDS]],
    ]


def _word_senses(study: Study, word: str) -> Content:
    labelling = study.labelling(word)
    uses, labels = labelling.uses, labelling.labels["sense"].to_list()
    by_line = {use.line(): use for use in uses}
    described = [
        element(
            "div",
            _named(summary.sense, number),
            element("span", f" {summary.share:.0%} · {', '.join(summary.words)}", class_="muted"),
            [_line(*sides(by_line[line])) for line in summary.lines[:2]],
            class_="sense",
        )
        for number, summary in enumerate(summarize(uses, labels))
    ]
    scene = uses_scene(uses, labels, labelling.points, most=MAPPED_USES, seed=study.seed)
    figure = embedded(replace(scene, legend=(), subtitle=""))
    return element("article", element("div", element("h3", word), described), figure)


def _total(name: str, value: int) -> Markup:
    return element("div", element("b", f"{value:,}"), name)


def _named(name: str, group: int) -> Markup:
    swatch = element("span", class_="swatch", style=f"background: {group_colour(group)}")
    return element("b", swatch, name)


def _chips(pairs: Iterable[tuple[str, str]]) -> Markup:
    chips = (element("span", text, " ", element("small", detail)) for text, detail in pairs)
    return element("div", chips, class_="chips")


def _line(before: str, match: str, after: str) -> Markup:
    left = element("span", element("span", before), class_="before")
    return element(
        "div", left, element("b", match), element("span", after, class_="after"), class_="line"
    )


def _table(names: Sequence[str], rows: Iterable[Sequence[Content]]) -> Markup:
    head = element("tr", (element("th", name) for name in names))
    body = (element("tr", (element("td", cell) for cell in row)) for row in rows)
    return element("table", element("thead", head), element("tbody", body))
