"""Vectors for texts, and for words in their context, from a Hugging Face ONNX encoder."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from polyseme.encoders.files import find_encoder
from polyseme.errors import InputError, require
from polyseme.parallel import ordered_map
from polyseme.progress import task

Matrix = NDArray[np.float32]
Window = tuple[int, ...]

WINDOW = 126  # With its two marks, the length that small sentence encoders were trained on.
STRIDE = 32  # Windows start on this grid, so that neighbouring targets share a pass.
BATCH_PIECES = 256  # On a CPU, batches that fit the cache beat larger ones.
TEXTS_AT_ONCE = 4096


class TargetVectors(NamedTuple):
    """Two unit vectors for each target: its own, and a mean over the window around it."""

    target: Matrix
    window: Matrix


class _Request(NamedTuple):
    """Pieces `first` to `last` of a window are to be added to output row `row`."""

    row: int
    first: int
    last: int


class Encoder:
    """A pretrained encoder, given by Hub name, by folder, or by the path of one ONNX file.

    `Encoder("Xenova/all-MiniLM-L6-v2")` downloads that model once, and
    `Encoder("Xenova/all-MiniLM-L6-v2/onnx/model_quantized.onnx")` picks its faster 8-bit graph.
    No text is cut short, and a text's vector does not depend on what is encoded with it.
    """

    def __init__(self, name: str | os.PathLike[str], *, threads: int | None = None) -> None:
        path = Path(name)
        self.name = str(path.absolute()) if path.exists() else os.fspath(name)
        self.threads = threads
        runtime = require("onnxruntime", "encoder")
        tokenizers = require("tokenizers", "encoder")
        graph, vocabulary = find_encoder(self.name)
        options = runtime.SessionOptions()
        options.intra_op_num_threads = 1  # A batch for each core scales better than a split one.
        options.log_severity_level = 4
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary))
            self._session = runtime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has a narrower base class.
            raise InputError(f"The encoder {name} cannot be read: {error}") from error
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._inputs = [node.name for node in self._session.get_inputs()]
        outputs = [node.name for node in self._session.get_outputs() if len(node.shape) == 3]
        if not outputs or outputs[0] == "logits":
            raise InputError(f"The encoder {name} has no output with a vector for each token.")
        self._output = outputs[0]
        # An 8-bit graph scales by the largest value in its batch, so its texts go one by one.
        with graph.open("rb") as file:
            quantized = b"DynamicQuantizeLinear" in file.read(1 << 20)
        self._batch_pieces = 0 if quantized else BATCH_PIECES
        self.pieces: int = self._tokenizer.get_vocab_size()
        probe = self._tokenizer.encode("a")
        content = [i for i, special in enumerate(probe.special_tokens_mask) if not special]
        self._opening, self._closing = probe.ids[: content[0]], probe.ids[content[-1] + 1 :]

    def __repr__(self) -> str:
        return f"Encoder({self.name!r})"

    def __reduce__(self) -> tuple[Any, ...]:
        return Encoder, (self.name,)  # A cluster's workers open the model for themselves.

    def __deepcopy__(self, memo: object) -> "Encoder":
        return self

    @cached_property
    def dim(self) -> int:
        """The length of each vector."""
        return int(self._states([(0,)]).shape[-1])

    def encode(self, texts: Sequence[str]) -> Matrix:
        """Return a unit vector for each text: the mean over all its pieces. Empty text gives 0."""
        return self.encode_targets(texts, [None] * len(texts)).window

    def encode_targets(
        self,
        texts: Sequence[str],
        spans: Sequence[tuple[int, int] | None],
        rarity: Matrix | None = None,
    ) -> TargetVectors:
        """Return vectors for `texts[i][start:end]` in its context; None stands for the whole text.

        Repeat a text for each of its targets: they are read in one pass. Given the `piece_rarity`
        of some texts, a window's mean favours rare pieces near the target, and leaves it out.
        """
        if isinstance(texts, str) or len(texts) != len(spans):
            raise InputError("Give a list of texts, and as many spans as texts.")
        target, window = np.zeros((2, len(texts), self.dim), np.float32)
        rows_of: dict[str, list[int]] = defaultdict(list)
        for row, text in enumerate(texts):
            rows_of[text].append(row)
        distinct = list(rows_of)
        with task("Encoding", len(distinct)) as bar:
            for at in range(0, len(distinct), TEXTS_AT_ONCE):
                chunk = distinct[at : at + TEXTS_AT_ONCE]
                requests: dict[Window, list[_Request]] = defaultdict(list)
                encodings = self._tokenizer.encode_batch(chunk, add_special_tokens=False)
                for text, encoding in zip(chunk, encodings, strict=True):
                    ids, offsets = encoding.ids, encoding.offsets
                    for row in rows_of[text]:
                        for start, first, last in _windows(offsets, spans[row]):
                            pieces = tuple(ids[start : start + WINDOW])
                            requests[pieces].append(_Request(row, first - start, last - start))
                self._fill(requests, rarity, target, window)
                bar.advance(len(chunk))
        for matrix in (target, window):
            matrix /= np.maximum(np.linalg.norm(matrix, axis=1, keepdims=True), 1e-12)
        return TargetVectors(target, window)

    def piece_rarity(self, texts: Sequence[str]) -> Matrix:
        """The inverse document frequency, in `texts`, of each piece of the encoder's vocabulary."""
        distinct, counts = list(set(texts)), np.ones(self.pieces)
        for at in range(0, len(distinct), TEXTS_AT_ONCE):
            for encoding in self._tokenizer.encode_batch(distinct[at : at + TEXTS_AT_ONCE]):
                counts[encoding.ids] += 1
        return np.log((len(distinct) + 2) / counts, dtype=np.float32)

    def _fill(
        self,
        requests: dict[Window, list[_Request]],
        rarity: Matrix | None,
        target: Matrix,
        window: Matrix,
    ) -> None:
        batches = list(self._batches(requests))
        results = ordered_map(self._states, batches, threads=self.threads)
        for batch, states in zip(batches, results, strict=True):
            for pieces, state in zip(batch, states, strict=True):
                content = state[len(self._opening) :][: len(pieces)]
                for row, first, last in requests[pieces]:
                    target[row] += content[first:last].sum(axis=0)
                    if rarity is None:
                        window[row] += state.sum(axis=0)
                    else:
                        weights = rarity[list(pieces)] * _closeness(len(pieces), first, last)
                        window[row] += weights @ content

    def _batches(self, requests: dict[Window, list[_Request]]) -> Iterator[list[Window]]:
        """Group windows of equal length, so that no work goes into padding."""
        by_length: dict[int, list[Window]] = defaultdict(list)
        for pieces in requests:
            by_length[len(pieces)].append(pieces)
        for length, windows in sorted(by_length.items()):
            size = max(1, self._batch_pieces // length)
            yield from (windows[at : at + size] for at in range(0, len(windows), size))

    def _states(self, batch: list[Window]) -> Matrix:
        ids = np.array([[*self._opening, *pieces, *self._closing] for pieces in batch], np.int64)
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        feed = {name: given.get(name, np.zeros_like(ids)) for name in self._inputs}
        return np.asarray(self._session.run([self._output], feed)[0], np.float32)


def _closeness(length: int, first: int, last: int) -> Matrix:
    """Weights that fall with distance from a target; even ones if it is the whole window."""
    places = np.arange(length)
    distances = np.maximum(first - places, places - last + 1)
    weights = (distances > 0) / np.sqrt(1 + np.abs(distances))
    return np.asarray(weights if weights.any() else np.ones(length), np.float32)


def _windows(
    offsets: list[tuple[int, int]], span: tuple[int, int] | None
) -> Iterator[tuple[int, int, int]]:
    """Yield the start of each window to read, with the range of pieces wanted from it."""
    inside = (
        []
        if span is None
        else [i for i, (start, end) in enumerate(offsets) if start < span[1] and end > span[0]]
    )
    if not inside:
        yield from ((at, at, at + WINDOW) for at in range(0, len(offsets), WINDOW))
        return
    first, last = inside[0], inside[-1] + 1
    start = round((first + last - WINDOW) / 2 / STRIDE) * STRIDE
    yield max(0, min(start, first, len(offsets) - WINDOW)), first, last
