"""Improve clusters by letting the other documents vote on where each one belongs.

k-means draws borders halfway between centres, so it splits large topics and pads small ones.
Two classifiers are fitted to its labels instead: ridge regression on the document vectors, and
naive Bayes on the words. Each scores a document as if that document had been left out, or it
would only repeat the label that it was given.
"""

import numpy as np
from scipy.sparse import csr_array

from polyseme.vectors.nearest import Floats, Rows

ROUNDS = 12
LEAST_KEPT = 1 / 3
RIDGE_PENALTY = 1.0
RIDGE_WEIGHT = 7
BAYES_WEIGHT = 3
SMOOTHING = np.float32(0.3)  # In units of an average word's weight in one document.
FAINT = 0.05  # Smaller shares of a document are dropped, which keeps memberships sparse.


def relabel(points: Floats, weights: csr_array, labels: Rows) -> Rows:
    """New labels for documents given as vectors and as sparse rows of word weights.

    Clusters with little of their own drain away, so the rounds stop before one gets too small.
    """
    sizes = np.bincount(labels)
    k = len(sizes)
    ridge, bayes = _Ridge(points), _Bayes(weights)
    shares = np.eye(k, dtype=np.float32)[labels]
    for _ in range(ROUNDS):
        scores = RIDGE_WEIGHT * ridge.scores(shares) + BAYES_WEIGHT * bayes.scores(shares)
        proposed = scores.argmax(axis=1)
        if (np.bincount(proposed, minlength=k) < LEAST_KEPT * sizes).any():
            break
        labels = proposed
        odds = np.exp(scores - scores.max(axis=1, keepdims=True), dtype=np.float32)
        shares = np.where(odds < FAINT, 0, odds / odds.sum(axis=1, keepdims=True))
    return labels


class _Ridge:
    """Left out, a point's prediction is (fitted - h * own label) / (1 - h), h its leverage."""

    def __init__(self, points: Floats) -> None:
        self.points = np.hstack([points, np.ones((len(points), 1), np.float32)])
        gram = self.points.T @ self.points + RIDGE_PENALTY * np.eye(self.points.shape[1])
        self.solved = self.points @ np.linalg.inv(gram).astype(np.float32)
        self.leverage = np.einsum("ij,ij->i", self.solved, self.points)[:, None]

    def scores(self, shares: Floats) -> Floats:
        fitted = self.solved @ (self.points.T @ shares)
        left_out: Floats = (fitted - self.leverage * shares) / (1 - self.leverage)
        return left_out


class _Bayes:
    """A document's mean log-probability a word, under each cluster's other documents."""

    def __init__(self, weights: csr_array) -> None:
        self.weights = weights * np.float32(weights.nnz / max(weights.sum(), 1e-9))
        self.lengths = self.weights.sum(axis=1)[:, None]

    def scores(self, shares: Floats) -> Floats:
        if not self.weights.nnz:
            return np.zeros_like(shares)
        counts = self.weights.T @ shares + SMOOTHING
        sums = self.weights @ np.log(counts)
        for cluster, (share, count) in enumerate(zip(shares.T, counts.T, strict=True)):
            members = np.flatnonzero(share)
            own = self.weights[members]
            given = own.data * np.repeat(share[members], np.diff(own.indptr))
            present = count[own.indices]
            own.data *= np.log(np.maximum(present - given, SMOOTHING) / present)
            sums[members, cluster] += own.sum(axis=1)
        totals = counts.sum(axis=0) - shares * self.lengths
        means = sums / np.maximum(self.lengths, 1e-9) - np.log(totals)
        return np.where(self.lengths > 0, means, np.float32(0))
