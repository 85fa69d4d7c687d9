"""Counting, SVD and the GloVe kernel against plain NumPy twins."""

import numpy as np
import pytest

import polyseme as ps
from polyseme.training.cooccurrence import count
from polyseme.training.glove import BIAS, EXAMPLE, GloVeTrainer, new_table, train_examples
from polyseme.training.spans import Text
from polyseme.training.svd import factorise
from polyseme.training.workshop import Workshop, fetch


def counted_by_hand(corpus, words, window):
    matrix, index = np.zeros((words, words)), corpus.vocabulary.index
    for sentence in corpus.sentences():
        ids = np.array([index[word] for word in sentence if index[word] < words], int)
        for distance in range(1, window + 1):
            np.add.at(matrix, (ids[:-distance], ids[distance:]), 1 / distance)
    return matrix + matrix.T


def dense(counts):
    matrix = np.zeros((len(counts.totals),) * 2)
    for part, rows in enumerate(counts.parts):
        offsets, cells = map(fetch, rows)
        words = np.arange(part, len(matrix), len(counts.parts)).repeat(np.diff(offsets))
        matrix[words, cells["column"]] = cells["count"]
    return matrix


@pytest.mark.parametrize("memory", [0, 1 << 30])
def test_counts_match_a_plain_loop_in_memory_and_on_disk(sentences, tmp_path, memory):
    corpus = ps.prepare([*sentences(500), ["a1", "b2", "b2", "c3"] * 40_000])  # Three chunks.
    counts = count(Text.of(corpus, 90, 0), 4, Workshop(tmp_path, 2, memory=memory))
    expected = counted_by_hand(corpus, 90, 4)
    np.testing.assert_allclose(dense(counts), expected, rtol=1e-6)
    np.testing.assert_allclose(counts.totals, expected.sum(axis=1), rtol=1e-6)
    assert counts.size == np.count_nonzero(expected)
    assert any(tmp_path.iterdir()) == (memory == 0)


def test_svd_matches_a_dense_factorisation_of_ppmi(topical, tmp_path):
    workshop, counts = Workshop(tmp_path, 2), counted_by_hand(topical, 100, 3)
    chances = counts.sum(axis=0) ** 0.75 / (counts.sum(axis=0) ** 0.75).sum()
    u, s, vt = np.linalg.svd(np.log(np.maximum(counts / np.outer(counts.sum(1), chances), 1)))
    left, values, right = factorise(
        count(Text.of(topical, 100, 0), 3, workshop), 4, 0.75, 1, workshop
    )
    np.testing.assert_allclose(values, s[:4], rtol=1e-4)
    np.testing.assert_allclose(left * values @ right.T, u[:, :4] * s[:4] @ vt[:4], atol=1e-3)


@pytest.mark.parametrize("dim", [3, 16, 100])
def test_glove_kernel_matches_its_twin(dim):
    random = np.random.default_rng(dim)
    vectors, biases = random.normal(0, 0.3, (2, 9, dim)), random.normal(0, 1, (2, 9))
    tables = [new_table(*side) for side in zip(vectors, biases, strict=True)]
    columns = *random.integers(0, 9, (2, 200)), random.normal(0, 6, 200), random.random(200)
    examples = np.array(list(zip(*columns, strict=True)), EXAMPLE)
    vector_sums, bias_sums, loss = np.ones((2, 9)), np.ones((2, 9)), 0
    for i, j, target, weight in examples:
        pair = [0, 1], [i, j]
        error = vectors[0, i] @ vectors[1, j] + biases[pair].sum() - target
        loss, slope = loss + weight * error**2, np.clip(weight * error, -10, 10)
        gradients = slope * vectors[pair][::-1]
        vectors[pair] -= 0.1 * gradients / np.sqrt(vector_sums[pair])[:, None]
        biases[pair] -= 0.1 * slope / np.sqrt(bias_sums[pair])
        vector_sums[pair] += (gradients**2).mean(axis=1)
        bias_sums[pair] += slope**2

    assert train_examples(fetch(examples), *tables, dim, 0.1)[0] == pytest.approx(loss, 1e-3)
    np.testing.assert_allclose([table[:, :dim] for table in tables], vectors, atol=1e-3)
    np.testing.assert_allclose([table[:, BIAS] for table in tables], biases, atol=1e-3)


def test_a_glove_epoch_meets_every_cell_once_with_its_weight(topical, tmp_path):
    workshop, cells = Workshop(tmp_path, 2), counted_by_hand(topical, 100, 3)
    cells = cells[cells > 0]
    settings = ps.GloVe(dim=2, epochs=1, rate=1e-9, x_max=8, alpha=0.5)
    tables = [new_table(np.zeros((100, 2)), 0) for _ in range(2)]
    trainer = GloVeTrainer(
        count(Text.of(topical, 100, 0), 3, workshop), tables, settings, 1, workshop
    )
    weights = np.minimum(cells / 8, 1) ** 0.5
    met = np.sum([loss for _, loss in trainer.steps(0)], axis=0)
    assert met == pytest.approx([weights @ np.log(cells) ** 2, weights.sum()], 1e-4)


def test_collocates_count_each_place_and_name_a_misspelling():
    corpus = ps.prepare(["we drink strong black tea"] * 3 + ["we drink weak coffee"] * 9)
    found = ps.collocates(corpus, "Tea", window=2)
    assert {(c.word, c.count, round(c.expected, 3)) for c in found} == {
        ("strong", 3, round(6 * 3 / 51, 3)),
        ("black", 3, round(6 * 3 / 51, 3)),
    }
    with pytest.raises(ps.InputError, match="Did you mean coffee"):
        ps.collocates(corpus, "cofee")
