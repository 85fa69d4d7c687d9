"""WordNet senses for all words, and refining vectors."""

import tarfile
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

import polyseme as ps
from benchmarks.corpora import prepared
from benchmarks.harness import CACHE, best_of, suite, versus
from polyseme.evaluation.judgements import Pairs, read_judgements
from polyseme.lexicon import WordNet, WordNetLabeller, read_all_words, read_keys, score_keys

ENCODER = "Xenova/all-MiniLM-L6-v2"
TEST_SETS = ("senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015")


@contextmanager
def unpacked(data, *names):
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            with tarfile.open(data / "senses" / f"{name}.tar.xz") as archive:
                archive.extractall(folder, filter="data")
        yield Path(folder)


def all_words(folder):
    stem = folder / "Evaluation_Datasets/ALL/ALL"
    return read_all_words(f"{stem}.data.xml"), read_keys(f"{stem}.gold.key.txt")


def keys_of(labelled):
    return {found.target.id: found.sense.key for found in labelled if found.sense}


def f1(keys, gold, prefix=""):
    part = {name: right for name, right in gold.items() if name.startswith(prefix)}
    return f"{100 * score_keys(keys, part).f1:.1f}"


@suite("all-words", "WordNet senses for all words")
def all_words_quality(data):
    """F1 on the five sets of Raganato et al. (2017), with WordNet 3.0 and SemCor (Princeton
    University). The encoder is Xenova/all-MiniLM-L6-v2. Its clues were chosen and weighted on
    semeval2007 alone, which is part of ALL. The first run encodes the senses, which takes minutes.
    """
    with unpacked(data, "wordnet-3.0", "semcor", "all-words") as folder:
        wordnet, (targets, gold) = WordNet(folder), all_words(folder)
        for name, sources in {
            "First sense": (),
            "Encoder": (ENCODER,),
            "Encoder and SemCor": (ENCODER, folder / "semcor"),
        }.items():
            keys = keys_of(WordNetLabeller(wordnet, *sources, cache=CACHE).label(targets))
            by_set = {part: f1(keys, gold, part) for part in TEST_SETS}
            yield {"Method": name, "ALL": f1(keys, gold), **by_set}


@suite("wordnet", "WordNet look-ups")
def wordnet_speed(data):
    """Both sides start from a newly opened WordNet 3.0 (Princeton University), read by the same
    NLTK class. Both give keys, not glosses. The targets are the ALL set of
    Raganato et al. (2017), and the ranked words are those of Slate (Open American National Corpus).
    """
    vocabulary = ps.load(prepared(data, "Slate")[0]).vocabulary
    with unpacked(data, "wordnet-3.0", "all-words") as folder:
        targets, _ = all_words(folder)
        jobs = {
            f"First sense of {len(targets):,} words": (
                lambda wordnet: WordNetLabeller(wordnet).label(targets),
                lambda nltk: [nltk.lemmas(t.lemma, t.pos)[0].key() for t in targets],
            ),
            f"Rank {len(vocabulary):,} words by their senses": (
                lambda wordnet: wordnet.rank(vocabulary),
                lambda nltk: sorted(vocabulary, key=lambda word: -len(set(nltk.synsets(word)))),
            ),
        }
        for job, (ours, theirs) in jobs.items():
            mine, peer = WordNet(folder), WordNet(folder).reader
            runs = best_of(1, partial(ours, mine)), best_of(1, partial(theirs, peer))
            yield {"Job": job, **versus(*runs, "NLTK")}


@suite("refine", "Refining vectors with WordNet")
def refine_quality(data):
    """Default vectors from the Wikipedia sample, refined with WordNet 3.0 (Princeton University).
    The settings were chosen on the even rows of SimLex (Hill et al.) and MEN (Bruni et al.), so the
    odd rows are shown too. AUC is how often a synonym pair is closer than an antonym pair, on the
    adjectives of Nguyen et al. (2017). There is no maintained package to time against.
    """
    files = ("simlex999.txt", "men.txt", "antonym-synonym-adjectives.tsv")
    simlex, men, adjectives = (read_judgements(data / "judgements" / file) for file in files)
    tests = {
        "SimLex": simlex,
        "SimLex, odd rows": Pairs("", simlex.words[1::2], simlex.scores[1::2]),
        "MEN": men,
        "MEN, odd rows": Pairs("", men.words[1::2], men.scores[1::2]),
    }

    def row(name, vectors):
        scores = {key: ps.evaluate(vectors, test).scores[0].score for key, test in tests.items()}
        scores["AUC"] = _auc(vectors, adjectives)
        place = vectors.similar("large", len(vectors)).words.index("small") + 1
        shown = {key: f"{score:.3f}" for key, score in scores.items()}
        return {"Vectors": name, **shown, 'Place of "small" by "large"': place}

    vectors = ps.train(prepared(data, "Wikipedia")[0])
    yield row("As trained", vectors)
    with unpacked(data, "wordnet-3.0") as folder:
        wordnet = WordNet(folder)
        for name, exclude in {
            "Refined": (),
            "Refined without the SimLex pairs": simlex.words,
            "Refined without the AUC pairs": adjectives.words,
        }.items():
            yield row(name, ps.refine(vectors, wordnet=wordnet, exclude=exclude))


def _auc(vectors, test):
    from sklearn.metrics import roc_auc_score

    known = [at for at, pair in enumerate(test.words) if all(word in vectors for word in pair)]
    cosines = [vectors.similarity(*test.words[at]) for at in known]
    return roc_auc_score(np.array(test.scores)[known] == 0, cosines)
