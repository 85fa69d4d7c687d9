"""How well the sense methods label held-out uses."""

import random
from collections import Counter, defaultdict

import numpy as np

import polyseme as ps
from benchmarks.harness import suite
from benchmarks.sense_sets import COARSE, FILES, FOUR_WORDS, rows, space

DRAWS = 5


def scored(data, name, model, senses=None):
    uses, given = rows(data, name, "train")
    return ps.evaluate_senses(model.fit(uses, senses or given), *rows(data, name, "test"))


def percent(*shares):
    return " / ".join(f"{100 * share:.1f}" for share in shares)


def few_labels(uses, senses, amount, draw):
    """Keep `amount` labels of each sense, or that share of each word's if it is below one."""
    groups = defaultdict(list)
    for row, (use, sense) in enumerate(zip(uses, senses, strict=True)):
        groups[use.word, sense if amount >= 1 else None].append(row)
    pick, kept = random.Random(draw), set()
    for group in groups.values():
        size = amount if amount >= 1 else round(amount * len(group))
        kept.update(pick.sample(group, min(size, len(group))))
    return [sense if row in kept else None for row, sense in enumerate(senses)]


def share_with_one_sense(data, name, model):
    pairs = list(zip(*rows(data, name, "train"), strict=True))
    counts = Counter((use.word, sense) for use, sense in pairs)
    commonest = dict(pair for pair, _ in reversed(counts.most_common()))
    found = model.fit(use for use, sense in pairs if sense == commonest[use.word]).senses_
    return np.mean([len(senses) == 1 for senses in found.values()])


@suite("senses-supervised", "Senses from many labels")
def supervised(data):
    """Per cent of the test rows: pooled accuracy / mean over words / mean recall over senses.

    Settings were chosen on the training rows. The four words are from Leacock et al. and from
    Bruce and Wiebe, CoarseWSD-20 from Loureiro et al., and the clinical set from myTomorrows. That
    set has 25 test rows, and some of its texts hold their own label, so it cannot rank methods.
    The encoder is Xenova/all-MiniLM-L6-v2.
    """
    methods = {
        "Decision list": lambda name: ps.senses.DecisionList(),
        "Linear, sparse": lambda name: ps.senses.LinearSenses(sparse=True),
        "Linear (default)": lambda name: ps.senses.LinearSenses(),
        "Linear, encoder": lambda name: ps.senses.LinearSenses(vectors=space(data, name, True)),
    }
    for method, make in methods.items():
        scores = {name: scored(data, name, make(name)) for name in FILES}
        yield {"Method": method} | {
            name: percent(score.overall.score, score.mean_per_word, score.mean_sense_recall)
            for name, score in scores.items()
        }
    baselines = {name: percent(scores[name].overall.baseline) for name in FILES}
    yield {"Method": "Most frequent sense"} | baselines


@suite("senses-few", "Senses from a few labels")
def few(data):
    """Per cent of the test rows, pooled / mean over words, averaged over five draws of the labels.

    The other training rows are there without their labels. The sets are those of the last table.
    """
    methods = {
        "Seeds alone": lambda name: ps.senses.Yarowsky(rounds=0),
        "Yarowsky": lambda name: ps.senses.Yarowsky(),
        "Spread (default)": lambda name: ps.senses.SeededSenses(vectors=space(data, name, False)),
        "Spread, encoder": lambda name: ps.senses.SeededSenses(vectors=space(data, name, True)),
    }
    for name in (FOUR_WORDS, COARSE):
        for amount, wording in ((2, "2 a sense"), (0.1, "10%")):
            draws = [few_labels(*rows(data, name, "train"), amount, n) for n in range(DRAWS)]
            row = {"Set": name, "Labels": wording}
            for method, make in methods.items():
                scores = [scored(data, name, make(name), senses) for senses in draws]
                means = np.mean([(s.overall.score, s.mean_per_word) for s in scores], axis=0)
                row[method] = percent(*means)
            yield row


@suite("senses-induction", "Senses from no labels")
def induction(data):
    """Adjusted Rand index on the test rows, averaged over the words. One cluster scores 0.

    Senses are induced from the training texts or, where stated, from the test texts alone, which
    are less than half as many. Each method chooses the number of senses. The last rows give the
    share of the words that get one sense when only the uses of their commonest sense are shown.
    """
    methods = {
        "HyperLex": lambda name: ps.senses.HyperLex(),
        "Clusters (default)": lambda name: ps.senses.InducedSenses(
            vectors=space(data, name, False)
        ),
        "Clusters, encoder": lambda name: ps.senses.InducedSenses(vectors=space(data, name, True)),
    }
    for method, make in methods.items():
        scores = {name: scored(data, name, make(name)) for name in (COARSE, FOUR_WORDS)}
        yield {"Method": method} | {n: f"{score.overall.score:.3f}" for n, score in scores.items()}
    alone = {"HyperLex": ps.senses.HyperLex(), "Clusters": ps.senses.InducedSenses()}
    for method, model in alone.items():
        scores = {n: ps.cross_validate(model, *rows(data, n, "test")) for n in (COARSE, FOUR_WORDS)}
        row = {"Method": f"{method}, test texts alone"}
        yield row | {name: f"{score.overall.score:.3f}" for name, score in scores.items()}
    for method, make in methods.items():
        shares = {n: share_with_one_sense(data, n, make(n)) for n in (COARSE, FOUR_WORDS)}
        yield {"One sense only": method} | {name: f"{s:.0%}" for name, s in shares.items()}
