"""From text in any form to a corpus."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from polyseme.corpus import rewriting
from polyseme.corpus.corpus import KIND, Corpus
from polyseme.corpus.encoding import Batch, Tagger, encode
from polyseme.corpus.options import TextOptions
from polyseme.corpus.writing import CorpusWriter
from polyseme.errors import InputError, SettingError
from polyseme.parallel import Client, ordered_map, thread_count
from polyseme.progress import task
from polyseme.storage.files import PathLike
from polyseme.storage.stores import Draft, check_store_output, kind_of
from polyseme.text import files, items, records, sources
from polyseme.text.contractions import ELISIONS
from polyseme.text.pieces import Piece
from polyseme.text.scripts import check_elisions, check_spacing
from polyseme.text.stop_words import ENGLISH
from polyseme.text.tables import read_words
from polyseme.text.tagged import only_tagged
from polyseme.text.tokens import GIVEN_TAGS, Tokenizer

BATCH_CHARACTERS = 1 << 20
TAGGED_BATCH_CHARACTERS = 1 << 16
_BATCHES_WORTH_PROCESSES = 6
_USEFUL_THREADS = 2  # Most of the work holds the GIL, so more would only take memory.
_PIECES_THAT_SHOW_TAGS = 8


def prepare(
    source: Any,
    output: PathLike | None = None,
    *,
    threads: int | None = None,
    client: Client | None = None,
    **options: Any,
) -> Corpus:
    """Encode text as a corpus, saved at `output` if one is given.

    `source` is a path or a list of paths (files, folders, archives, `-` for standard input), a
    data frame, or an iterable of documents, each a string or a list of ready-made tokens. It is
    read once. A prepared corpus, or its path, passes through. `options` are the fields of
    `TextOptions`; in Python, `stop_words` may also be a list.

    >>> list(prepare(["The otter's holt. It isn't far."], contractions=True).sentences())
    [['the', "otter's", 'holt'], ['it', 'is', 'not', 'far']]
    """
    settings = _checked(options)
    thread_count(threads)
    paths = None if isinstance(source, Corpus) else sources.as_paths(source)
    if output is not None:
        check_store_output(output, KIND, paths or ())
    corpus = source if isinstance(source, Corpus) else _saved_corpus(paths or [])
    if corpus is not None:
        _check_unused(settings, corpus)
        settings = replace(settings, phrases=settings.phrases and not corpus.tokenizer.phrases)
        if output is not None and not _rewrites(settings):
            return Corpus.written(corpus.store.copy_into, output)
    else:
        write = partial(_write, source, paths, settings, threads, client)
        corpus = Corpus.written(write, None if _rewrites(settings) else output)
    if settings.phrases:
        from polyseme.corpus.phrases import with_phrases

        target = output if settings.unknown_below is None else None
        corpus = with_phrases(
            corpus, settings.phrase_threshold, settings.phrase_min_count, target, threads
        )
    if settings.unknown_below is not None:
        corpus = rewriting.with_unknown(corpus, settings.unknown_below, output)
    return corpus


def _rewrites(settings: TextOptions) -> bool:
    return settings.phrases or settings.unknown_below is not None


def _checked(options: dict[str, Any]) -> TextOptions:
    known = {field.name: field.type for field in fields(TextOptions)}
    for name, value in options.items():
        if name not in known:
            raise SettingError(f"There is no option '{name}'. There are: {', '.join(known)}.")
        literals = [t for t in (known[name], *get_args(known[name])) if get_origin(t) is Literal]
        if literals and value is not None and value not in (choices := get_args(literals[0])):
            raise SettingError(f"{name} must be one of {', '.join(choices)}, not '{value}'.")
    column = options.get("text_column")
    columns = [column] if isinstance(column, str | int) else column or ()
    settings = replace(TextOptions(**options), text_column=tuple(map(str, columns)))
    files.text_encoding(settings.encoding)
    if not 0 < settings.phrase_threshold <= 1:
        raise SettingError(f"phrase_threshold must be in (0, 1], not {settings.phrase_threshold}.")
    for name in ("phrase_min_count", "unknown_below"):
        if (count := getattr(settings, name)) is not None and count < 1:
            raise SettingError(f"{name} must be at least 1, not {count}.")
    if (settings.merge_entities or settings.merge_noun_chunks) and not settings.tag:
        raise SettingError("Merging entities or noun chunks needs a tagger: pass --tag MODEL.")
    if settings.tag and settings.tokenized:
        raise SettingError("--tag reads text as it was written, so leave out --tokenized.")
    return settings


def _saved_corpus(paths: Sequence[PathLike]) -> Corpus | None:
    # A store whose manifest is damaged must be refused, not read as a folder of text.
    stores = [path for path in paths if kind_of(path) or any(Path(path).glob("ids.*.npy"))]
    if stores and len(paths) > 1:
        raise InputError(f"{stores[0]} is a saved result, so it cannot be joined with other input.")
    return Corpus.load(stores[0]) if stores else None


def _check_unused(settings: TextOptions, corpus: Corpus) -> None:
    """An option that comes too late must agree with how the corpus was prepared."""
    made_with = corpus.store.details["options"]
    for name, value in _changed(settings).items():
        may_follow = name == "unknown_below" or (
            name.startswith("phrase") and not corpus.tokenizer.phrases
        )
        if not may_follow and name != "phrases" and made_with.get(name) != value:
            raise SettingError(
                f"The corpus is already prepared, so --{name.replace('_', '-')} cannot apply. "
                "Prepare the original text again."
            )


def _changed(settings: TextOptions) -> dict[str, str]:
    values = ((field, getattr(settings, field.name)) for field in fields(settings))
    return {field.name: str(value) for field, value in values if value != field.default}


def _write(
    source: Any,
    paths: Sequence[PathLike] | None,
    settings: TextOptions,
    threads: int | None,
    client: Client | None,
    draft: Draft,
) -> None:
    name = ", ".join(map(files.display_name, paths[:3])) if paths else "The input"
    with task("Tagging" if settings.tag else "Reading", sources.size_of(paths)) as bar:
        if paths is None and not records.is_frame(source):
            first, source = items.peek(source)
            is_tokens = items.is_token_list(first) and not settings.tag
            settings = replace(settings, tokenized=settings.tokenized or is_tokens)
        wrapped = {"wrapped": True, "separate": False}.get(settings.lines)
        reader = sources.Reader(
            settings.encoding,
            settings.text_column,
            settings.documents,
            False if settings.tokenized else wrapped,
            settings.format,
            settings.tokenized,
            bar,
        )
        pieces = reader.from_paths(paths) if paths else reader.from_objects(source)
        first = list(islice(pieces, _PIECES_THAT_SHOW_TAGS))
        if not first:
            raise InputError(f"{name} is empty: there is no text to read.")
        with_tags = sum(piece.tagged is not None for piece in first)
        tokenizer = _tokenizer(settings, has_tags=2 * with_tags >= len(first))
        pieces = chain(first, pieces)
        batches = _batches(
            only_tagged(pieces) if tokenizer.tagger == GIVEN_TAGS else pieces,
            TAGGED_BATCH_CHARACTERS if settings.tag else BATCH_CHARACTERS,
        )
        with CorpusWriter(draft) as writer:
            for encoded in _encoded(batches, tokenizer, _tagger(settings), threads, client):
                writer.add(*encoded)
            vocabulary = writer.finish()
    if not len(vocabulary):
        raise InputError(f"{name} is empty: it holds no words.")
    if not tokenizer.tagger:
        check_spacing(vocabulary.words, vocabulary.counts, name, tokenizer.tokenized)
    if tokenizer.language not in ELISIONS and not (tokenizer.tagger or tokenizer.tokenized):
        check_elisions(vocabulary.words, vocabulary.counts, name)
    draft.details |= {"tokenizer": tokenizer.to_json(), "options": _changed(settings)}


def _encoded(
    batches: Iterator[list[Piece]],
    tokenizer: Tokenizer,
    tagger: Tagger | None,
    threads: int | None,
    client: Client | None,
) -> Iterator[tuple[list[Piece], Batch]]:
    first = list(islice(batches, _BATCHES_WORTH_PROCESSES if tagger else 0))
    waiting: deque[list[Piece]] = deque()

    def queued() -> Iterator[list[Piece]]:
        for batch in chain(first, batches):
            waiting.append(batch)
            yield batch

    if not tagger:
        threads = min(thread_count(threads), _USEFUL_THREADS)
    elif len(first) < _BATCHES_WORTH_PROCESSES:
        threads = 1
    work = partial(encode, tokenizer=tokenizer, tagger=tagger)
    # spaCy holds the GIL, so tagging needs processes.
    for batch in ordered_map(
        work, queued(), threads=threads, client=client, processes=bool(tagger)
    ):
        yield waiting.popleft(), batch


def _tokenizer(settings: TextOptions, has_tags: bool) -> Tokenizer:
    stop_words: Any = settings.stop_words or ()
    if isinstance(stop_words, str) and stop_words == "english":
        stop_words = ENGLISH
    elif isinstance(stop_words, str | os.PathLike):
        if not os.path.exists(stop_words):
            raise SettingError(
                f"There is no file of stop words '{stop_words}'. The only built-in list is "
                "'english'; for another language, name a file with a word a line."
            )
        stop_words = read_words(stop_words, settings.encoding)
    return Tokenizer(
        lowercase=not (settings.keep_case or settings.tokenized),
        tokenized=settings.tokenized,
        language=settings.language,
        stop_words=tuple(sorted(stop_words)),
        stem=settings.stem,
        contractions=settings.contractions,
        tagger=settings.tag or (GIVEN_TAGS if has_tags else None),
    )


def _tagger(settings: TextOptions) -> Tagger | None:
    if not settings.tag:
        return None
    from polyseme.text.tagging import SpacyTagger

    tagger = SpacyTagger(settings.tag, settings.merge_entities, settings.merge_noun_chunks)
    tagger.check()
    return tagger


def _batches(pieces: Iterable[Piece], size: int) -> Iterator[list[Piece]]:
    batch: list[Piece] = []
    filled = 0
    for piece in pieces:
        if batch and (filled >= size or piece.mid_sentence):
            yield batch
            batch, filled = [], 0
        batch.append(piece)
        filled += len(piece.text) + 20  # Empty documents take room too.
    yield batch
