"""Sense models on disk: JSON for the names, and two flat arrays for all the words' numbers."""

import math
import os
from dataclasses import fields
from typing import Any

import numpy as np

from polyseme.encoders.encoder import Encoder
from polyseme.errors import InputError, SettingError
from polyseme.senses.answers import WordModel
from polyseme.senses.deciders import NO_ANSWER, HubTree, RuleList, Weights
from polyseme.senses.features import Features
from polyseme.senses.methods import METHODS
from polyseme.senses.model import SenseModel
from polyseme.senses.rules import read_rules
from polyseme.senses.space import ContextSpace
from polyseme.senses.spelling import fold
from polyseme.storage.files import PathLike
from polyseme.storage.stores import Store, writing_store
from polyseme.text.tokens import Tokenizer

KIND = "senses"
DECIDERS: dict[str, Any] = {"rules": RuleList, "weights": Weights, "tree": HubTree}
FACTS = ("word", "senses", "forms", "uses")
POOLS = {"integers": np.int64, "reals": np.float32}
# Inputs to fitting. What was learnt from them is saved, so a model does not depend on them.
NOT_SETTINGS = ("vectors", "encoder", "seeds")


def save_model(model: SenseModel, path: PathLike) -> None:
    pools: dict[str, list[Any]] = {name: [np.zeros(0, kind)] for name, kind in POOLS.items()}
    entries = []
    for known in model.words_.values():
        layout = {}
        for field in fields(known.decider)[1:]:
            values = getattr(known.decider, field.name)
            pool = "reals" if values.dtype.kind == "f" else "integers"
            pools[pool].append(values.ravel())
            layout[field.name] = [pool, values.shape]
        kind = next(name for name, shape in DECIDERS.items() if isinstance(known.decider, shape))
        facts = {name: getattr(known, name) for name in FACTS}
        features = known.decider.features.tolist()
        entries.append(facts | {"decider": kind, "arrays": layout, "features": features})
    settings = model.get_params().items()
    with writing_store(path, KIND) as draft:
        draft.json("words", entries)
        for name, parts in pools.items():
            draft.array(name, np.concatenate(parts, dtype=POOLS[name]))
        draft.details |= {
            "method": model.method,
            "settings": {k: np.asarray(v).item() for k, v in settings if k not in NOT_SETTINGS},
            "senses": {word: len(senses) for word, senses in model.senses_.items()},
        }
        if space := model.space_:
            draft.json("space", {"words": space.words, "tokenizer": space.tokenizer.to_json()})
            draft.array("word_vectors", space.matrix)
            if space.encoder and space.piece_rarity is not None:
                draft.details["encoder"] = space.encoder.name
                draft.array("piece_rarity", space.piece_rarity)


def load_model(
    path: PathLike, *, encoder: str | None = None, encoding: str | None = None
) -> SenseModel:
    """Open a saved sense model, or a table of rules, which may have an `encoding`.

    `encoder` is where a model's encoder has moved.
    """
    if os.path.isfile(path):
        return read_rules(path, encoding)
    store = Store(path, KIND)
    if encoder and "encoder" not in store.details:
        raise SettingError(f"{path} was made without an encoder, so it cannot use one.")
    name = encoder or store.details.get("encoder")
    opened = Encoder(name) if name else None
    try:
        model = METHODS[store.details["method"]](**store.details["settings"])
        model.check_settings()
        model.space_ = _space(store, opened) if "space.json" in store else None
        model.words_ = _words(store)
    except InputError:
        raise
    except (LookupError, TypeError, ValueError) as error:
        raise store.damaged(f"its parts do not fit together ({error})") from error
    dim = model.space_.dim if model.space_ else 0
    for known in model.words_.values():
        if isinstance(known.decider, Weights) and len(known.decider.centre) != dim:
            raise store.damaged("its weights do not fit its context vectors or its encoder")
    if opened:
        model.set_params(encoder=opened.name)
    return model


def _space(store: Store, encoder: Encoder | None) -> ContextSpace:
    facts = store.json("space")
    matrix = store.array("word_vectors", np.float32, (len(facts["words"]), None))
    rarity = store.array("piece_rarity", np.float32, (None,)) if encoder else None
    if encoder and rarity is not None and len(rarity) != encoder.pieces:
        raise InputError(f"{store.path} was made with another encoder than {encoder.name}.")
    tokenizer = Tokenizer.from_json(facts["tokenizer"])
    return ContextSpace(facts["words"], matrix, tokenizer, encoder, rarity)


def _words(store: Store) -> dict[str, WordModel]:
    pools = {name: np.array(store.array(name, kind, (None,))) for name, kind in POOLS.items()}
    words = {}
    for entry in store.json("words"):
        arrays = {}
        for name, (pool, shape) in entry["arrays"].items():
            size = math.prod(shape)
            arrays[name], pools[pool] = pools[pool][:size].reshape(shape), pools[pool][size:]
        features = Features.of(entry["features"])
        decider = DECIDERS[entry["decider"]](features, **arrays)
        if not NO_ANSWER <= decider.sense.min() <= decider.sense.max() < len(entry["senses"]):
            raise ValueError("a rule names no sense")
        facts = {name: entry[name] for name in FACTS}
        words[fold(entry["word"])] = WordModel(**facts, decider=decider)
    return words
