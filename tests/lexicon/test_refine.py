import numpy as np
import pytest

import polyseme as ps
from polyseme.lexicon.counter_fitting import relax
from polyseme.vectors.nearest import unit_rows

SIZES = ["large", "small", "big", "little"]


@pytest.fixture
def vectors():
    """The four sizes are close together, as in real vectors, among unrelated words."""
    matrix = np.random.default_rng(0).normal(size=(300, 40))
    matrix[:4] = matrix[0] + 0.6 * matrix[4:8][:, ::-1]
    matrix[-1] = 0
    return ps.Vectors([*SIZES, *(f"w{number}" for number in range(295)), "pad"], matrix)


def test_wordnet_parts_antonyms_and_keeps_the_rest(vectors, wordnet):
    refined = ps.refine(vectors, wordnet=wordnet)
    assert refined.similar("large", 1).words == ["big"]
    assert refined.similarity("large", "small") < vectors.similarity("large", "small") - 0.3
    assert refined.similarity("big", "little") < vectors.similarity("big", "little") - 0.2
    lengths = [np.linalg.norm(one.matrix, axis=1) for one in (vectors, refined)]
    np.testing.assert_allclose(*lengths, rtol=1e-5)
    changed = (refined.matrix != vectors.matrix).any(axis=1)
    assert changed.sum() <= refined.provenance["refined"]["words_moved"] <= 44


def test_own_pairs_overrule_wordnet_and_excluded_pairs_are_unused(vectors, wordnet):
    refined = ps.refine(vectors, wordnet=wordnet, synonyms=[("Small", "large")])
    assert refined.similarity("large", "small") > 0.6
    full = ps.refine(vectors, wordnet=wordnet).provenance["refined"]
    fewer = ps.refine(vectors, wordnet=wordnet, exclude=[("small", "large")]).provenance["refined"]
    assert (full["antonyms"], fewer["antonyms"]) == (4, 3)


def test_only_own_pairs_move_words_along_the_main_axis(wordnet):
    matrix = np.random.default_rng(0).normal(0, 0.15, (300, 40))
    matrix[:, 0] = [1, 1, -1, -1] * 75  # Two topics: one has "large", the other "big".
    vectors = ps.Vectors([*SIZES, *(f"w{number}" for number in range(296))], matrix)
    held = ps.refine(vectors, wordnet=wordnet)
    freed = ps.refine(vectors, synonyms=[("large", "big")])
    assert held.similarity("large", "big") > vectors.similarity("large", "big") + 0.2
    np.testing.assert_allclose(held.unit[:, 0], vectors.unit[:, 0], atol=0.15)
    assert freed.similarity("large", "big") > 0.5


def test_strength_scales_the_effect_and_zero_vectors_stay(vectors):
    pairs = [("w1", "w2"), ("w1", "pad")]
    results = [ps.refine(vectors, synonyms=pairs, strength=strength) for strength in (0.1, 1)]
    weak, strong = (result.similarity("w1", "w2") for result in results)
    assert vectors.similarity("w1", "w2") < weak < strong < 0.8
    assert not results[1]["pad"].any()


def test_tagged_words_take_the_pairs_of_their_part_of_speech(wordnet):
    tagged = ps.Vectors(["large|ADJ", "small|ADJ", "small|NOUN"], np.eye(3) + 1)
    assert ps.refine(tagged, wordnet=wordnet).provenance["refined"]["antonyms"] == 1


def test_the_kernel_matches_its_equations():
    original = unit_rows(np.float32([[1, 0.2, 0], [1, 0, 0.3], [0, 1, 1], [1, 0.3, 0]]))
    weights, goals = np.float32([-3, 2, 5]), np.float32([0, 0.8, 0.5])
    word, others = original[0], original[1:]
    cosines = others @ word
    active = np.abs(weights) * ((goals - cosines) * weights > 0)
    assert active.tolist() == [3, 2, 0]
    step = (active * (goals - cosines)) @ (others - cosines[:, None] * word) / (2 + active.sum())
    unit = original.copy()
    relax(unit, original, np.array([0, 3, 3, 3, 3]), np.arange(1, 4), weights, goals, np.float32(2))
    np.testing.assert_allclose(unit, [unit_rows(word + step), *others], atol=1e-6)


@pytest.mark.parametrize(
    "content", ["large small\n", "Word 1,Word 2\r\nlarge,small\r\n", "\ufeffLarge\tsmall\n\n"]
)
def test_the_command_reads_pair_files(cli, vectors, tmp_path, content):
    vectors.save(tmp_path / "in")
    (pairs := tmp_path / "pairs.txt").write_bytes(content.encode())
    outcome = cli("refine", tmp_path / "in", "-o", tmp_path / "out", "--antonyms", pairs, "--json")
    assert outcome.json["antonyms"] == 1 and "Warning" not in outcome.err
    assert ps.load(tmp_path / "out").similarity("large", "small") < 0.35


def test_the_command_uses_wordnet(cli, vectors, tmp_path, wordnet_folder):
    vectors.save(path := tmp_path / "in")
    outcome = cli(
        "refine", path, "-o", tmp_path / "out", "--wordnet-folder", wordnet_folder, "--json"
    )
    assert outcome.json["synonyms"] == 2


def test_mistakes_are_named(vectors, tmp_path):
    with pytest.raises(ps.SettingError, match="--antonyms, --synonyms or --wordnet"):
        ps.refine(vectors)
    with pytest.raises(ps.SettingError, match="strength"):
        ps.refine(vectors, antonyms=[("big", "little")], strength=0)
    with pytest.warns(ps.PolysemeWarning, match="1 of 1"), pytest.raises(ps.InputError):
        ps.refine(vectors, antonyms=[("big", "zorb")])
    with pytest.warns(ps.PolysemeWarning, match="both lists"):
        ps.refine(vectors, antonyms=[("big", "little")], synonyms=[("little", "big")])
    (labelled := tmp_path / "pairs.tsv").write_text("big\tlittle\t1\nbig\tlarge\t0\n")
    with pytest.raises(ps.InputError, match="line 1: expected two words"):
        ps.refine(vectors, antonyms=labelled)
