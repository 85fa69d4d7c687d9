"""The encoder, on a real model. These tests are skipped where it cannot be downloaded."""

import numpy as np
import pytest

import polyseme as ps
from polyseme.encoders.encoder import Encoder
from polyseme.encoders.files import find_encoder
from polyseme.senses import Context, LinearSenses

RIVER, MONEY = "We fished from the muddy bank.", "The bank refused her a mortgage."
PADDING = "Nothing much happened on that day. " * 60


def span(text, word="bank"):
    return text.rindex(word), text.rindex(word) + len(word)


def test_vectors_match_plain_onnxruntime(encoder):
    import onnxruntime
    from tokenizers import Tokenizer

    graph, vocabulary = find_encoder(encoder.name)
    tokenizer = Tokenizer.from_file(str(vocabulary))
    tokenizer.no_padding()
    pieces = tokenizer.encode(RIVER)
    ids = np.array([pieces.ids])
    feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    states = onnxruntime.InferenceSession(graph).run(None, feed)[0][0]
    found = encoder.encode_targets([MONEY, RIVER], [None, span(RIVER)])
    own, mean = states[pieces.tokens.index("bank")], states.mean(axis=0)
    assert np.allclose(found.target[1], own / np.linalg.norm(own), atol=1e-5)
    assert np.allclose(found.window[1], mean / np.linalg.norm(mean), atol=1e-5)


def test_nothing_is_cut_from_a_long_text(encoder):
    texts = [PADDING + RIVER + PADDING, PADDING + MONEY + PADDING, RIVER, MONEY]
    targets = encoder.encode_targets(texts, list(map(span, texts))).target
    assert (targets[:2] @ targets[2:].T).argmax(axis=1).tolist() == [0, 1]
    first, second, empty = encoder.encode([*texts[:2], ""])
    assert not np.allclose(first, second, atol=1e-3)
    assert not empty.any()


def test_the_targets_of_a_sentence_share_one_pass(encoder, monkeypatch):
    batches, states = [], encoder._states
    assert encoder.dim == 384
    monkeypatch.setattr(encoder, "_states", lambda batch: batches.append(batch) or states(batch))
    found = encoder.encode_targets([RIVER] * 2, [span(RIVER), span(RIVER, "fished")])
    assert sum(map(len, batches)) == 1
    assert found.target[0] @ found.target[1] < 0.95


def test_a_model_with_an_encoder_knows_words_it_never_saw(encoder, tmp_path, dask_client):
    uses = [Context(text, "bank") for text in (RIVER, MONEY)]
    new = [Context(t, "bank") for t in ("Otters nest along that bank", "My bank charges fees")]
    LinearSenses(encoder=encoder).fit(uses, ["river", "money"]).save(tmp_path / "model")
    model = ps.load(tmp_path / "model")
    assert model.predict(new).tolist() == ["river", "money"]
    assert model.label(new, client=dask_client).equals(model.label(new))


def test_an_encoder_opens_from_a_folder(encoder):
    folder = find_encoder(encoder.name)[1].parent
    assert np.array_equal(Encoder(folder).encode([RIVER]), encoder.encode([RIVER]))


def test_a_folder_that_is_no_encoder_is_refused(tmp_path):
    with pytest.raises(ps.InputError, match="is not an encoder"):
        Encoder(tmp_path)
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(ps.InputError, match="cannot be read"):
        Encoder(tmp_path)
