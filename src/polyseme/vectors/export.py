"""Write vectors in the formats that other tools read."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, TypeAlias, get_args

from polyseme.errors import InputError, SettingError, StoreError, warn
from polyseme.progress import note
from polyseme.storage.drafts import drafting, flush
from polyseme.storage.files import (
    PathLike,
    check_file_output,
    check_writable,
    explained,
    writing_file,
)
from polyseme.storage.stores import check_store_output
from polyseme.text.files import COMPRESSION_SUFFIXES
from polyseme.vectors.binary_format import write_binary_vectors
from polyseme.vectors.text_format import write_text_vectors
from polyseme.vectors.vectors import KIND, Vectors

Format: TypeAlias = Literal["word2vec", "word2vec-binary", "glove", "projector", "polyseme"]

_SPACE = re.compile(r"\s")
_PROJECTOR_CONFIG = (
    'embeddings {\n  tensor_path: "vectors.tsv"\n  metadata_path: "metadata.tsv"\n}\n'
)


def check_export(path: PathLike, to: Format, inputs: Iterable[PathLike] = ()) -> None:
    """Refuse, before any long work, an output that `export` could not or must not write."""
    target = Path(path)
    if to not in get_args(Format):
        raise SettingError(f"'{to}' is not a format. Choose from {', '.join(get_args(Format))}.")
    if to == "polyseme":
        check_store_output(path, KIND, inputs)
    elif to == "projector":
        check_writable(path, inputs)
        # Its files cannot all be swapped in one step, so an old export is never replaced.
        if target.exists() and not (target.is_dir() and not any(target.iterdir())):
            raise StoreError(f"{path} exists, so it is left alone. Name a new or empty folder.")
    else:
        check_file_output(path, inputs)


def export(vectors: Vectors, path: PathLike, to: Format = "word2vec") -> None:
    """Write vectors, whole or not at all. A name that ends in .gz, .bz2, .xz or .zst compresses.

    `projector` makes a folder for TensorBoard and the Embedding Projector.
    """
    check_export(path, to)
    if to == "polyseme":
        return vectors.save(path)
    if vectors.subwords is not None:
        note(f"The {to} format has no subwords: only the vectors of known words are written.")
    if to == "projector":
        return _write_projector(vectors, Path(path))
    from xopen import xopen

    words = _unspaced(vectors.words)
    with writing_file(path) as draft:
        compressed = draft.suffix in COMPRESSION_SUFFIXES
        with xopen(draft, "wb", threads=0) if compressed else draft.open("wb") as stream:
            if to != "glove":
                stream.write(f"{len(vectors)} {vectors.dim}\n".encode())
            write = write_binary_vectors if to == "word2vec-binary" else write_text_vectors
            write(stream, words, vectors.matrix)
    return None


def _unspaced(words: list[str]) -> list[str]:
    """Other tools end a word at any white space, so it is written as an underscore."""
    if all(words) and not _SPACE.search("".join(words)):
        return words
    written = [_SPACE.sub("_", word) or "_" for word in words]
    changed = [(old, new) for old, new in zip(words, written, strict=True) if old != new]
    uses = Counter(written)
    for old, new in changed:
        if uses[new] > 1:
            raise InputError(
                f"This format has no spaces in words, and '{old}' cannot be written as '{new}', "
                "which is another word. Use the polyseme format."
            )
    warn(
        f"This format has no spaces in words, so {len(changed):,} are written with underscores, "
        f"such as '{changed[0][1]}'."
    )
    return written


def _write_projector(vectors: Vectors, path: Path) -> None:
    labels = _unspaced(vectors.words)
    counts = vectors.vocabulary.counts
    if counts.any():  # The Projector expects a header if, and only if, there are several columns.
        labels = ["word\tcount", *map("{}\t{}".format, labels, counts.tolist())]
    target = path.resolve()
    with explained(path), drafting(target) as folder:
        draft = folder / "projector"
        draft.mkdir()
        with (draft / "vectors.tsv").open("wb") as stream:
            write_text_vectors(stream, None, vectors.matrix)
        (draft / "metadata.tsv").write_bytes("\n".join([*labels, ""]).encode())
        (draft / "projector_config.pbtxt").write_bytes(_PROJECTOR_CONFIG.encode())
        for file in [*draft.iterdir(), draft]:
            flush(file)
        if target.exists():
            target.rmdir()
        draft.rename(target)
        flush(target.parent)
