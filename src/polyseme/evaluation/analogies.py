"""Answer thousands of analogy questions at once.

Questions reuse a few hundred words, so each word's cosines with the vocabulary are computed once.
A question's scores are then a sum of three such rows, and not a product with the whole matrix.
"""

from functools import partial

import numpy as np

from polyseme.parallel import ordered_map
from polyseme.vectors.nearest import Floats, Rows, affinity, unit_rows
from polyseme.vectors.vectors import AnalogyMethod

CANDIDATES_AT_ONCE = 4096
QUESTIONS_AT_ONCE = 64


def answer_analogies(
    matrix: Floats,
    questions: Rows,
    candidates: Rows,
    spelling: Rows,
    method: AnalogyMethod = "add",
    threads: int | None = None,
) -> Rows:
    """The best candidate for each row `a, b, c` of `questions`, or -1 if there is none.

    Rows with the same `spelling` are one word, and a question's own words are never its answer.
    """
    words, places = np.unique(questions, return_inverse=True)
    places = places.reshape(questions.shape)
    # Questions that share `a` and `b` share the difference of their rows.
    order = np.lexsort((places[:, 1], places[:, 0]))
    changes = np.flatnonzero(np.diff(places[order, :2], axis=0).any(axis=1)) + 1
    cuts = np.union1d(changes, np.arange(QUESTIONS_AT_ONCE, len(order), QUESTIONS_AT_ONCE))
    groups = [(group, places[group]) for group in np.split(order, cuts) if len(group)]
    blocks = np.split(candidates, range(0, len(candidates), CANDIDATES_AT_ONCE)[1:])
    search = partial(_search_block, matrix, words, groups, spelling, method, len(questions))
    answers, peaks = np.full(len(questions), -1), np.full(len(questions), -np.inf)
    for rows, scores in ordered_map(search, blocks, threads=threads):
        answers = np.where(scores > peaks, rows, answers)
        peaks = np.maximum(scores, peaks)
    return answers


def _search_block(
    matrix: Floats,
    words: Rows,
    groups: list[tuple[Rows, Rows]],
    spelling: Rows,
    method: AnalogyMethod,
    count: int,
    block: Rows,
) -> tuple[Rows, Floats]:
    cosines = unit_rows(matrix[words]) @ unit_rows(matrix[block]).T
    added = cosines if method == "add" else np.log(affinity(cosines))  # A product, as a sum.
    taken = -added
    own = np.flatnonzero(np.isin(spelling[block], words))
    owners = np.searchsorted(words, spelling[block[own]])
    added[owners, own] = taken[owners, own] = -np.inf
    rows, peaks = np.zeros(count, np.intp), np.zeros(count, np.float32)
    for members, places in groups:
        scores = added[places[:, 2]]
        scores += added[places[0, 1]] + taken[places[0, 0]]
        rows[members] = best = scores.argmax(axis=1)
        peaks[members] = scores[np.arange(len(best)), best]
    return block[rows], peaks
