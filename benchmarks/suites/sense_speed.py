"""The sense calls and commands beside the pipelines that a user would otherwise write."""

import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import joblib
import numpy as np

import polyseme as ps
from benchmarks import sense_peers as peer
from benchmarks import untuned
from benchmarks.harness import THREADS, best_of, process, suite, versus
from benchmarks.sense_sets import ENCODER, SEMCOR, semcor_table
from polyseme.encoders.encoder import Encoder
from polyseme.encoders.files import find_encoder
from polyseme.text.tables import write_table

SKLEARN, GENSIM = "scikit-learn", "gensim, scikit-learn"
TEXTS = (untuned.SMALL, untuned.MEDIUM)
QUICK = 0.5  # Seconds. A quicker call is repeated, and its best time is kept.


def timed(call):
    modules, first = len(sys.modules), best_of(1, call)
    if len(sys.modules) > modules:  # Imports are no part of a call's time.
        first = best_of(1, call)
    repeats = min(20, int(QUICK / first.seconds))
    return min(first, best_of(repeats, call), key=lambda run: run.seconds) if repeats else first


def rows(jobs):
    """Each job is its name, its input, our call and perhaps a peer's name and call."""
    alone = []
    for job, source, ours, *theirs in jobs:
        row, run = {"Job": job, "Input": source}, timed(ours)
        if theirs:
            yield row | versus(run, timed(theirs[1]), theirs[0])
        else:
            alone.append(row | {"Polyseme, s": run.seconds})
    yield from alone


def table_calls(size, folder):
    senses = ps.senses
    file, table = semcor_table(size), senses.read_senses(semcor_table(size))
    uses, gold, one = table.contexts, table.senses, table.contexts[:1]
    few = senses.read_senses(semcor_table(size, every=10)).senses
    rules, sparse = (
        senses.DecisionList().fit(uses, gold),
        senses.LinearSenses(sparse=True).fit(uses, gold),
    )
    linear, svm = senses.LinearSenses(), peer.fit(uses, gold)
    joined = peer.fit(uses, gold, peer.word_vectors(uses[:1000]))
    write_table(senses.rule_table(rules), folder / "rules.tsv")
    fit, label = partial(peer.fit, uses, gold), partial(peer.label, svm, uses)
    word, sense = uses[0].word, gold[0]
    jobs = [
        ("read_senses", lambda: senses.read_senses(file), "pandas", lambda: peer.read(file)),
        ("DecisionList.fit", lambda: rules.fit(uses, gold), SKLEARN, fit),
        ("DecisionList.label", lambda: rules.label(uses), SKLEARN, label),
        ("LinearSenses.fit, sparse", lambda: sparse.fit(uses, gold), SKLEARN, fit),
        ("LinearSenses.label, sparse", lambda: sparse.label(uses), SKLEARN, label),
        ("LinearSenses.predict, sparse", lambda: sparse.predict(uses), SKLEARN, label),
        ("explain, one use", lambda: sparse.explain(*one), SKLEARN, lambda: peer.label(svm, one)),
        (
            "LinearSenses.fit",
            lambda: linear.fit(uses, gold),
            GENSIM,
            lambda: fit(peer.word_vectors(uses)),
        ),
        (
            "LinearSenses.label",
            lambda: linear.label(uses),
            GENSIM,
            lambda: peer.label(joined, uses),
        ),
        (
            "Yarowsky.fit",
            lambda: senses.Yarowsky().fit(uses, few),
            SKLEARN,
            lambda: peer.fit(uses, few),
        ),
        (
            "SeededSenses.fit",
            lambda: senses.SeededSenses().fit(uses, few),
            GENSIM,
            lambda: peer.spread(uses, few),
        ),
        (
            "InducedSenses.fit",
            lambda: senses.InducedSenses().fit(uses),
            GENSIM,
            lambda: peer.induce(uses),
        ),
        (
            "evaluate_senses",
            lambda: ps.evaluate_senses(sparse, uses, gold),
            SKLEARN,
            lambda: peer.report(gold, label()),
        ),
        (
            "cross_validate",
            lambda: ps.cross_validate(sparse, uses, gold),
            SKLEARN,
            lambda: peer.cross_validate(uses, gold),
        ),
        (
            "summarize",
            lambda: senses.summarize(uses, gold),
            SKLEARN,
            lambda: peer.summarize(uses, gold),
        ),
        ("rule_table", lambda: senses.rule_table(sparse), "pandas", lambda: peer.heaviest(svm)),
        (
            "save",
            lambda: sparse.save(folder / "ours"),
            "joblib",
            lambda: joblib.dump(svm, folder / "peer"),
        ),
        (
            "load_model",
            lambda: ps.load(folder / "ours"),
            "joblib",
            lambda: joblib.load(folder / "peer"),
        ),
        ("HyperLex.fit_predict", lambda: senses.HyperLex().fit_predict(uses)),
        ("read_rules", lambda: senses.read_rules(folder / "rules.tsv")),
        ("renamed", lambda: linear.renamed({sense: "new"}, word)),
        ("corrected", lambda: linear.corrected(uses, {0: "new"})),
        ("embed", lambda: linear.embed(uses)),
    ]
    return [(job, f"{len(uses):,} uses", *calls) for job, *calls in jobs]


def text_calls(name):
    senses, file = ps.senses, untuned.text_file(name)
    corpus = ps.prepare(file)
    model = senses.InducedSenses(2).fit(senses.contexts(corpus, "power"))
    return [
        (
            "contexts",
            name,
            lambda: senses.contexts(file, "power"),
            "NLTK",
            lambda: peer.concordance(file, "power"),
        ),
        ("ambiguous_words", name, lambda: senses.ambiguous_words(corpus)),
        ("with_senses", name, lambda: senses.with_senses(corpus, model)),
        ("sense_vectors", name, lambda: senses.sense_vectors(corpus, ["power"])),
    ]


def encoder_calls():
    encoder, plain = (
        Encoder(ENCODER, threads=THREADS),
        peer.plain_onnx(*find_encoder(ENCODER), THREADS),
    )
    uses = ps.senses.read_senses(semcor_table("large")).contexts
    for some in (uses[::400], uses[::30]):
        texts, spans = [use.text for use in some], [use.span for use in some]
        ours = partial(encoder.encode_targets, texts, spans)
        yield "encode_targets", f"{len(some):,} uses", ours, "onnxruntime", partial(plain, texts)


def load_kernels():
    table = ps.senses.read_senses(semcor_table("small"))
    for model in (ps.senses.DecisionList(), ps.senses.LinearSenses(), ps.senses.InducedSenses()):
        model.fit(table.contexts, table.senses).label(table.contexts)


def accuracy(size):
    table = ps.senses.read_senses(semcor_table(size))
    uses, gold = table.contexts[::2], table.senses[::2]
    held, truth = table.contexts[1::2], table.senses[1::2]
    methods = {
        "Decision list": ps.senses.DecisionList(),
        "Linear, sparse": ps.senses.LinearSenses(sparse=True),
        "Linear": ps.senses.LinearSenses(),
    }
    scores = {name: model.fit(uses, gold).score(held, truth) for name, model in methods.items()}
    scores[SKLEARN] = np.mean(peer.label(peer.fit(uses, gold), held) == truth)
    return {"Accuracy on half of": f"{len(table):,} uses"} | {
        k: f"{v:.1%}" for k, v in scores.items()
    }


@suite("senses-speed", "Senses: Python calls")
def calls(data):
    """The uses are from SemCor (Princeton University). One setting was chosen on its other words.

    The kernels are loaded already. `label` and `explain` give confidence and evidence, which their
    peer does not; `predict` gives senses alone, as it does. `read_senses` checks each row's offsets
    and labels, where pandas only parses. scikit-learn runs a TF-IDF pipeline for each word, with a
    linear SVM or with self-training. gensim trains skip-gram with Polyseme's settings, for mean
    vectors that go to the SVM, to label spreading or to k-means.
    Plain onnxruntime encodes whole texts, 32 at a time in the order given.
    """
    warnings.simplefilter("ignore")
    load_kernels()
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        pairs = zip(
            table_calls("small", Path(small)), table_calls("large", Path(large)), strict=True
        )
        pairs = [*pairs, *zip(*map(text_calls, TEXTS), strict=True), encoder_calls()]
        yield from rows(job for pair in pairs for job in pair)
    yield from map(accuracy, SEMCOR)


def command(*arguments):
    return partial(process, "-m", "polyseme", "senses", *arguments)


def table_commands(size, folder):
    table, few, model = semcor_table(size), semcor_table(size, every=10), folder / size
    first = ps.senses.read_senses(table)
    code = "import sys; from benchmarks.sense_peers import main; main(*sys.argv[1:])"
    jobs = [
        ("train", GENSIM, table, ["train", table, "-o", model]),
        ("bootstrap", GENSIM, few, ["bootstrap", few, "-o", model]),
        ("induce", GENSIM, table, ["induce", table]),
        ("train, sparse", SKLEARN, table, ["train", table, "-o", model, "--method", "sparse"]),
        ("label", SKLEARN, table, ["label", model, table, "-o", folder / "labelled.tsv"]),
        ("evaluate", SKLEARN, table, ["evaluate", table, "--method", "sparse"]),
        ("rules", SKLEARN, table, ["rules", model]),
    ]
    uses = f"{len(first):,} uses"
    for job, name, source, arguments in jobs:
        theirs = partial(process, "-c", code, job, source, f"{model}.joblib")
        yield job, uses, command(*arguments), name, theirs
    word, sense = first.contexts[0].word, first.senses[0]
    yield "rename", uses, command("rename", model, word, f"{sense}=new", "-o", folder / "renamed")


def text_commands(name, folder):
    file = untuned.text_file(name)
    yield "ambiguous", name, command("ambiguous", file)
    yield "vectors", name, command("vectors", file, "power", "-o", folder / "vectors")


@suite("senses-commands", "Senses: commands")
def commands(data):
    """Whole processes, on the inputs of the Python calls. The peer is a script for the same job.

    `label`, `evaluate` and `rules` use the sparse model.
    """
    warnings.simplefilter("ignore")
    load_kernels()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pairs = [
            *zip(*(table_commands(size, folder) for size in SEMCOR), strict=True),
            *zip(*(text_commands(text, folder) for text in TEXTS), strict=True),
        ]
        yield from rows(job for pair in pairs for job in pair)
