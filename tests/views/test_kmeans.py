import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import Ridge
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from polyseme.documents import relabelling
from polyseme.documents.agreement import adjusted_rand, shared_information
from polyseme.documents.choosing import choose_k, score_each_k
from polyseme.documents.components import latent_vectors
from polyseme.documents.embedding import centred
from polyseme.documents.kmeans import kmeans
from polyseme.documents.neighbours import nearest_others
from polyseme.vectors.nearest import unit_rows


def blobs(sizes, noise=0.12):
    truth = np.repeat(np.arange(len(sizes)), sizes)
    points = np.eye(16)[truth] + np.random.default_rng(0).normal(0, noise, (len(truth), 16))
    return unit_rows(points.astype(np.float32)), truth


def test_clusters_are_found_and_numbered_by_size():
    points, truth = blobs([20, 50, 30])
    assert kmeans(points, 3).tolist() == np.array([2, 0, 1])[truth].tolist()


def test_the_order_of_the_rows_does_not_matter_even_without_structure():
    points, _ = blobs([200], noise=5)
    order = np.random.default_rng(1).permutation(200)
    assert kmeans(points[order], 6).tolist() == kmeans(points, 6)[order].tolist()


def test_there_are_no_more_clusters_than_distinct_rows():
    assert kmeans(np.float32([[1, 0], [1, 0], [0, 1]]), 3).tolist() == [0, 0, 1]


@pytest.mark.parametrize("k", [2, 5, 9, 16])
def test_k_is_chosen(k):
    points, _ = blobs([30] * k)
    assert choose_k(score_each_k(centred(points))) == k


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(adjusted_rand, adjusted_rand_score), (shared_information, normalized_mutual_info_score)],
)
def test_agreement_is_scikit_learns(ours, theirs):
    first, noise = np.random.default_rng(0).integers(0, 4, (2, 100))
    for pair in [(first, first + (noise == 0)), (first, 0 * first), (first[:1], noise[:1])]:
        assert ours(*pair) == pytest.approx(theirs(*pair))


@pytest.mark.parametrize(("rank", "dim"), [(5, 3), (2, 10), (70, 70)])
def test_latent_vectors_match_an_exact_svd(rank, dim):
    random = np.random.default_rng(0)
    matrix = random.normal(size=(90, rank)) @ random.normal(size=(rank, 120))
    rows, columns = latent_vectors(csr_array(matrix.astype(np.float32)), dim, seed=1)
    left, sizes, right = np.linalg.svd(matrix, full_matrices=False)
    for found, exact in [(rows, left * sizes), (columns, right.T * sizes)]:
        np.testing.assert_allclose(found @ found.T, exact[:, :dim] @ exact[:, :dim].T, atol=2)


def test_neighbours_match_a_full_sort_and_never_hold_the_point_itself():
    points, _ = blobs([300, 300], noise=1)
    cosines = points @ points.T - 9 * np.eye(600)
    assert (nearest_others(points, 5)[0] == np.argsort(-cosines, axis=1)[:, :5]).all()
    twins = np.ones((5, 1), np.float32)
    assert (nearest_others(twins, 2)[0] != np.arange(5)[:, None]).all()


def test_ridge_scores_equal_a_refit_without_the_point():
    points, truth = blobs([15, 15], noise=0.5)
    shares, ridge = np.eye(2, dtype=np.float32)[truth], relabelling._Ridge(points)
    refit = Ridge(relabelling.RIDGE_PENALTY, fit_intercept=False).fit(ridge.points[1:], shares[1:])
    np.testing.assert_allclose(ridge.scores(shares)[0], refit.predict(ridge.points)[0], atol=1e-4)


def test_bayes_scores_equal_a_recount_without_the_document():
    random = np.random.default_rng(0)
    bayes = relabelling._Bayes(csr_array(random.poisson(1, (8, 12)).astype(np.float32)))
    shares, weights = random.dirichlet([1, 1], 8).astype(np.float32), bayes.weights.toarray()
    counts = weights[1:].T @ shares[1:] + relabelling.SMOOTHING
    wanted = weights[0] @ np.log(counts / counts.sum(axis=0)) / weights[0].sum()
    np.testing.assert_allclose(bayes.scores(shares)[0], wanted, atol=1e-4)


def test_relabelling_mends_wrong_labels_and_keeps_every_cluster():
    points, truth = blobs([80, 20])
    no_words = csr_array((100, 0), dtype=np.float32)
    wrong = np.where(np.arange(100) < 10, 1, truth)
    assert relabelling.relabel(points, no_words, wrong).tolist() == truth.tolist()
    wrong[0] = 2
    assert set(relabelling.relabel(points, no_words, wrong)) == {0, 1, 2}
