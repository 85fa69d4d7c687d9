import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from polyseme.documents.embedding import centre_of, centred, weighted_means, word_counts

MATRIX = np.random.default_rng(0).normal(size=(6, 3)).astype(np.float32)
ragged = st.lists(st.lists(st.integers(-2, 8), max_size=7), min_size=1, max_size=6)


def flatten(lists):
    ids = np.array([word for words in lists for word in words], np.int32)
    return ids, np.cumsum([0, *map(len, lists)])


@given(ragged)
def test_weighted_means_match_a_plain_loop(lists):
    ids, offsets = flatten(lists)
    found = weighted_means(MATRIX, ids, offsets, (ids + 3).astype(np.float32))
    for words, mean in zip(lists, found, strict=True):
        known = np.array([word for word in words if 0 <= word < 6], int)
        wanted = np.average(MATRIX[known], axis=0, weights=known + 3) if known.size else 0
        np.testing.assert_allclose(mean, wanted, atol=1e-5)


@given(ragged)
def test_counts_have_one_entry_a_word_and_leave_the_ids_alone(lists):
    ids, offsets = flatten(lists)
    ids.flags.writeable = False
    counts = word_counts(ids, offsets, 6)
    wanted = [[words.count(word) for word in range(6)] for words in lists]
    assert counts.toarray().tolist() == wanted
    assert counts.nnz == np.count_nonzero(wanted)


def test_new_rows_land_in_the_space_of_the_old():
    np.testing.assert_allclose(centred(MATRIX[:2], centre_of(MATRIX)), centred(MATRIX)[:2])
