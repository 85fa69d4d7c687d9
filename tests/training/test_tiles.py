"""The word2vec kernel against a plain NumPy twin, and the random draws that feed it."""

import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit

import polyseme as ps
from polyseme.kernels.simd import aligned_copy
from polyseme.training.links import TILE
from polyseme.training.logistic import CENTRE_CAP, OUTPUT_CAP
from polyseme.training.noise import Noise
from polyseme.training.pieces import Pieces
from polyseme.training.spans import Span, Text
from polyseme.training.tables import Model, Table, trade
from polyseme.training.tiles import LOSS_EVERY, ROUND, Plan, Tile, train_tiles


def twin(inputs, outputs, pieces, span, plan, cbow):
    rows_of = np.split(pieces.rows, pieces.offsets[1:-1])
    drawn = loss = mass = 0
    for number, (radius, rate) in enumerate(zip(plan.radii, plan.rates, strict=True)):
        centres = plan.centres[number * TILE : (number + 1) * TILE]

        def near(positions, centres=centres, radius=radius):
            same = span.sentences[positions, None] == span.sentences[centres]
            return same & (abs(positions[:, None] - centres) <= radius)

        partners = plan.partners[near(plan.partners).any(axis=1)]
        links = (near(partners) & (partners[:, None] != centres)).astype(float)
        contexts = near(np.arange(len(span.words))).sum(axis=0) - 1
        sources, targets = span.words[partners], span.words[centres]
        if not cbow:
            sources, targets = targets, sources
        hidden = np.array([inputs[rows_of[word]].mean(axis=0) for word in sources])
        wanted, examples = links, contexts
        if cbow:
            hidden = (links / np.maximum(contexts, 1)).T @ hidden
            wanted, examples = np.diag(contexts > 0), contexts > 0
        negatives = -(-(len(targets) + plan.shared[radius]) // ROUND) * ROUND - len(targets)
        rows = np.concatenate([targets, plan.noise[drawn : drawn + negatives]])
        drawn += negatives
        weights = np.vstack([wanted, np.tile(examples * plan.negative / negatives, (negatives, 1))])
        signs = np.where(np.arange(len(rows)) < len(targets), 1, -1)[:, None]
        margins = signs * (outputs[rows] @ hidden.T)
        if number % LOSS_EVERY == 0:
            loss, mass = loss + (weights * np.logaddexp(0, -margins)).sum(), mass + weights.sum()
        gradient = rate * signs * weights * expit(-margins)
        gradient *= CENTRE_CAP / np.maximum(abs(gradient.sum(axis=0)), CENTRE_CAP)
        gradient *= OUTPUT_CAP / np.maximum(abs(gradient.sum(axis=1, keepdims=True)), OUTPUT_CAP)
        steps = gradient.T @ outputs[rows]
        np.add.at(outputs, rows, gradient @ hidden)
        for word, step in zip(sources, links @ steps if cbow else steps, strict=True):
            np.add.at(inputs, rows_of[word], step * plan.inputs_learn)
    return loss, mass


@pytest.mark.parametrize("dim", [1, 17, 40, 100, 300])
@pytest.mark.parametrize("variant", ["skipgram", "cbow", "subwords", "cbow subwords", "block"])
def test_kernel_matches_its_twin(dim, variant):
    random, words, size, window = np.random.default_rng(dim), 60, 301, 7
    pieces = Pieces.of([f"w{n}" for n in range(words)], ps.CBOW(subwords="subwords" in variant))
    inputs = random.normal(0, dim**-0.25 / 2, (words + len(pieces.used), dim))
    outputs = random.normal(0, dim**-0.25 / 2, (words, dim))
    opens = np.unique([0, size, 40, 41, *random.integers(0, size, 12)]).astype(np.int32)
    sentences = np.repeat(np.arange(len(opens) - 1, dtype=np.int32), np.diff(opens))
    span = Span(random.integers(0, words, size, np.int32), sentences, opens, 3, size - 2)
    partners = np.arange(size, dtype=np.int32)
    centres = partners[span.first : span.last]
    if variant == "block":
        centres, partners = centres[span.words[centres] % 3 == 0], partners[span.words % 3 == 1]
    tiles = -(-len(centres) // TILE)
    radii, rates = random.integers(1, window + 1, tiles), np.linspace(0.06, 0.01, tiles, dtype="f")
    noise = random.integers(0, words, 1000, np.int32)
    plan = Plan(centres, partners, radii, rates, noise, np.arange(window + 1) * 3, 4.0, dim != 17)
    tables = (Table.of(aligned_copy(table), hot=7) for table in (inputs, outputs))
    model = Model(*tables, pieces.offsets, pieces.rows, dim)

    loss = train_tiles(model, span, plan, Tile.allocate(dim, size, 21), "cbow" in variant)

    assert loss == pytest.approx(twin(inputs, outputs, pieces, span, plan, "cbow" in variant), 2e-3)
    np.testing.assert_allclose(model.inputs.rows[:, :dim], inputs, atol=2e-3)
    np.testing.assert_allclose(model.outputs.rows[:, :dim], outputs, atol=2e-3)
    assert not model.inputs.rows[:, dim:].any()
    assert not model.outputs.rows[:, dim:].any()


def test_a_thread_trades_its_share_of_a_hot_row_for_the_others_changes():
    shared = [aligned_copy(np.ones((3, 20))) for _ in range(2)]
    model = Model(*(Table.of(table, hot=2, threads=4) for table in shared), None, None, 20)
    model.outputs.own[:2, :20] += 8
    shared[1][:, :20] += 10

    for row in 1, 2:
        trade(model, row)

    assert shared[1][:, 19].tolist() == [11, 13, 11]
    assert model.outputs.own[:, 19].tolist() == [9, 13, 1, 13]
    assert (shared[0][:, :20] == 1).all()


@pytest.mark.skipif(os.uname().machine != "x86_64", reason="names an x86 processor")
def test_kernel_is_right_without_wide_registers(tmp_path):
    plain = {"NUMBA_CPU_NAME": "x86-64", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": str(tmp_path)}
    command = [sys.executable, "-m", "pytest", "-q", f"{__file__}::test_kernel_matches_its_twin"]
    run = subprocess.run(command, env=os.environ | plain, capture_output=True, text=True)
    assert "25 passed" in run.stdout, run.stdout


@given(st.lists(st.integers(1, 10**6), min_size=1, max_size=300), st.integers(0, 2**62 - 1))
def test_noise_follows_counts_to_the_three_quarters(counts, seed):
    weights = np.array(counts) ** 0.75
    drawn = np.bincount(
        Noise(np.array(counts), ps.SkipGram().power).draw(200_000, seed), minlength=len(counts)
    )
    np.testing.assert_allclose(drawn, 200_000 * weights / weights.sum(), rtol=0.01, atol=12)


@pytest.mark.parametrize("length", [1, 7, 1000])
@pytest.mark.parametrize("sample", [0, 1e-3])
def test_divided_text_has_the_same_centres_and_windows(sentences, length, sample):
    corpus = ps.prepare([*sentences(30), ["a1", "b2", "c3"] * 100])
    text = Text.of(corpus, 60, sample)

    def windows(length):
        for start in range(0, text.tokens, length):
            span = text.span(start, length, 3, seed=5)
            for at in range(span.first, span.last):
                low, high = span.opens[span.sentences[at] :][:2]
                yield span.words[max(at - 3, low) : min(at + 4, high)].tolist()

    whole = list(windows(text.tokens))
    assert list(windows(length)) == whole
    assert len(whole) < 400 if sample else len(whole) == (corpus.ids < 60).sum()


def test_subsampling_keeps_the_share_that_word2vec_does():
    corpus = ps.prepare([["the"] * 9 + ["otter"]] * 10_000)
    kept = np.bincount(Text.of(corpus, 2, 0.01).span(0, 10**5, 1, seed=1).words)
    ratios = 0.01 / np.array([0.9, 0.1])
    assert kept == pytest.approx((np.sqrt(ratios) + ratios) * [90_000, 10_000], rel=0.04)
