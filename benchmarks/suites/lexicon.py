"""WordNet senses for all words, and refining vectors."""

import tarfile
import tempfile
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

import polyseme as ps
from benchmarks.corpora import prepared
from benchmarks.harness import CACHE, stopwatch, suite
from benchmarks.races import alone, command, default_vectors, race, script
from benchmarks.untuned import LARGE, MEDIUM, SMALL, text_file, trained
from polyseme.evaluation.judgements import Pairs, read_judgements
from polyseme.lexicon import (
    WordNet,
    WordNetLabeller,
    closest_glosses,
    read_all_words,
    read_keys,
    score_keys,
    write_keys,
)
from polyseme.lexicon.content_words import FUNCTION_WORDS

ENCODER = "Xenova/all-MiniLM-L6-v2"
TEST_SETS = ("senseval2", "senseval3", "semeval2007", "semeval2013", "semeval2015")
NLTK = """
import sys, nltk
nltk.data.path.append(sys.argv[1])
class Reader(nltk.corpus.reader.WordNetCorpusReader):
    def map_wn(self): pass  # Or it would open a second WordNet.
wordnet = Reader(sys.argv[1], False)
"""
LIST = "for s in wordnet.synsets('bank'): print(s.lemmas()[0].key(), s.definition())"
LABEL = """
skipped = set(sys.argv[4:])
with open(sys.argv[3], "w", encoding="utf-8") as out:
    for word in nltk.wordpunct_tokenize(open(sys.argv[2], encoding="utf-8").read().lower()):
        if word not in skipped and (found := wordnet.synsets(word)):
            print(word, found[0].lemmas()[0].key(), found[0].definition(), file=out)
"""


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


@suite("wordnet", "WordNet: speed")
def wordnet_speed(data):
    """Both sides of a call start from a newly opened WordNet 3.0 (Princeton University), and give
    keys, not glosses. The targets are the ALL set of Raganato et al. (2017). Commands are whole
    processes. Polyseme's `senses wordnet` reads WordNet's files itself, where NLTK's side must
    import NLTK and open its reader, which is most of its time for `--list`.
    Labelling a text gives each word its first sense. NLTK's side does less: it finds no phrases
    or sentences, and writes three columns to Polyseme's twelve.
    There is no maintained package to time refining against. The first call for glosses opens
    NLTK's reader.
    """
    with unpacked(data, "wordnet-3.0", "all-words") as folder:
        targets, gold = all_words(folder)

        def opened(job, given, ours, theirs):
            def run(function, open_source):
                source = open_source()
                with stopwatch():
                    function(source)

            mine = partial(run, ours, partial(WordNet, folder))
            other = partial(run, theirs, lambda: WordNet(folder).reader)
            return race(job, given, mine, other, "NLTK")

        yield opened(
            f"First sense of {len(targets):,} words",
            "ALL",
            lambda wordnet: WordNetLabeller(wordnet).label(targets),
            lambda nltk: [nltk.lemmas(t.lemma, t.pos)[0].key() for t in targets],
        )
        for name in SMALL, MEDIUM:
            words = ps.load(prepared(data, name)[0]).vocabulary
            yield opened(
                f"Rank {len(words):,} words by their senses",
                name,
                lambda wordnet, words=words: wordnet.rank(words),
                lambda nltk, words=words: sorted(words, key=lambda w: -len(set(nltk.synsets(w)))),
            )
        root = folder / "wordnet"
        senses_wordnet = partial(command, "senses", "wordnet", "--wordnet-folder", root)
        ours = senses_wordnet("bank", "--list")
        yield race("`senses wordnet --list`", "One word", ours, script(NLTK + LIST, root), "NLTK")
        for name in SMALL, MEDIUM:
            ours = senses_wordnet(text_file(name), "-o", folder / "labels.tsv")
            theirs = script(
                NLTK + LABEL, root, text_file(name), folder / "labels.txt", *FUNCTION_WORDS
            )
            yield race("`senses wordnet`", name, ours, theirs, "NLTK")
        labeller = WordNetLabeller(WordNet(folder))
        keys = keys_of(labeller.label(targets))
        yield alone("Read targets and keys", "ALL", partial(all_words, folder))
        yield alone("Score keys", "ALL", partial(score_keys, keys, gold))
        yield alone("Write keys", "ALL", partial(write_keys, keys, folder / "keys.txt"))
        for name in SMALL, MEDIUM:
            uses = ps.senses.contexts(prepared(data, name)[0], "power")
            senses = [str(row % 3) for row in range(len(uses))]
            yield alone("Closest glosses", name, partial(closest_glosses, labeller, uses, senses))
        for name in SMALL, LARGE:
            ours = command(
                "refine", trained(name), "--wordnet-folder", root, "-o", folder / "refined"
            )
            yield alone("`refine --wordnet`", name, ours)
            pairs = [("war", "peace"), ("good", "bad")]
            yield alone(
                "Refine by two pairs", name, partial(ps.refine, trained(name), antonyms=pairs)
            )


@suite("refine", "Refining vectors with WordNet")
def refine_quality(data):
    """Default vectors from the Wikipedia sample, refined with WordNet 3.0 (Princeton University).
    The settings were chosen on WordSim and the even rows of SimLex (Hill et al.) and MEN (Bruni et
    al.), so the odd rows are shown too. AUC is how often a synonym pair is closer than an antonym
    pair, on the adjectives of Nguyen et al. (2017).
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

    vectors = ps.load(default_vectors(data, "Wikipedia"))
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
