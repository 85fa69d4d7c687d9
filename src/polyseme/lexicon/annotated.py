"""Text with marked words: the all-words XML of Raganato et al. (2017), its keys, and SemCor."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from xml.etree import ElementTree

from polyseme.errors import InputError
from polyseme.lexicon.wordnet import part_of_speech
from polyseme.storage.files import PathLike, writing_file
from polyseme.text.files import open_binary, read_lines


@dataclass(frozen=True, slots=True)
class Target:
    """The word at `text[start:end]`. `pos` is WordNet's letter for its part of speech, if known."""

    id: str
    document: str
    text: str
    start: int
    end: int
    lemma: str | None = None
    pos: str | None = None
    key: str | None = None

    @property
    def word(self) -> str:
        return self.text[self.start : self.end]


@dataclass(frozen=True)
class KeyScore:
    precision: float
    recall: float
    f1: float


def read_all_words(path: PathLike) -> list[Target]:
    """The `instance` elements of an all-words XML file, in order."""
    targets = []
    for document in _parse(path).iter("text"):
        for word, text, start, end in _words(document.iter("sentence")):
            if word.tag != "instance":
                continue
            if not (name := word.get("id")):
                raise InputError(f"{path}: the instance '{text[start:end]}' has no id.")
            lemma, pos = word.get("lemma"), part_of_speech(word.get("pos", ""))
            targets.append(Target(name, document.get("id", ""), text, start, end, lemma, pos))
    if not targets:
        raise InputError(f"{path} is not all-words XML: it has no text with an instance element.")
    return targets


def read_keys(path: PathLike) -> dict[str, list[str]]:
    """Each instance's id, with the sense keys that are right for it."""
    keys = {}
    for number, line in enumerate(read_lines(path), 1):
        if fields := line.split():
            if len(fields) < 2 or not all("%" in key for key in fields[1:]):
                raise InputError(f"{path}, line {number}: expected an id and then sense keys.")
            keys[fields[0]] = fields[1:]
    if not keys:
        raise InputError(f"{path} is empty: it has no keys.")
    return keys


def score_keys(keys: Mapping[str, str], gold: Mapping[str, list[str]]) -> KeyScore:
    """A key is right if it is any of those given for its id. A missing one lowers recall alone.

    >>> score_keys({"a": "x%1", "b": "x%1"}, {"a": ["x%1", "x%2"], "b": ["x%2"]})
    KeyScore(precision=0.5, recall=0.5, f1=0.5)
    """
    marks = [keys[name] in right for name, right in gold.items() if name in keys]
    if not marks:
        raise InputError("The key file has none of the ids that were labelled.")
    right = sum(marks)
    return KeyScore(right / len(marks), right / len(gold), 2 * right / (len(marks) + len(gold)))


def write_keys(keys: Mapping[str, str], path: PathLike) -> None:
    with writing_file(path) as draft:
        draft.write_bytes("".join(f"{name} {key}\n" for name, key in keys.items()).encode())


def semcor_files(path: PathLike) -> list[Path]:
    """The XML files of SemCor: a folder in NLTK's layout, or one file in the all-words layout."""
    root = Path(path)
    files = sorted(root.rglob("*.xml")) if root.is_dir() else [root]
    if not files or not root.exists():
        raise InputError(f"{path} is not SemCor: name its unpacked folder, which holds XML files.")
    return files


def read_semcor(path: PathLike) -> Iterator[Target]:
    """Every word that has a sense key. `X.data.xml` takes its keys from `X.gold.key.txt`."""
    for file in semcor_files(path):
        if file.name.endswith(".data.xml"):
            keys = read_keys(file.with_name(file.name.replace(".data.xml", ".gold.key.txt")))
            marked = (target for target in read_all_words(file) if target.id in keys)
            yield from (replace(target, key=keys[target.id][0]) for target in marked)
            continue
        for word, text, start, end in _words(_parse(file).iter("s")):
            # `rdf` marks a name filed under "person" or "group": no use of that word itself.
            if (sense := word.get("lexsn")) and "rdf" not in word.attrib:
                key = f"{word.get('lemma')}%{sense.partition(';')[0]}"
                yield Target("", file.stem, text, start, end, key=key)


def _parse(path: PathLike) -> ElementTree.Element:
    with open_binary(path) as stream:
        try:
            return ElementTree.parse(stream).getroot()
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise InputError(f"{path} is not well-formed XML: {error}.") from error


def _words(
    sentences: Iterable[ElementTree.Element],
) -> Iterator[tuple[ElementTree.Element, str, int, int]]:
    """Each word's element, with the text of its sentence and its span there."""
    for sentence in sentences:
        words = [(word.text or "").replace("_", " ") for word in sentence]
        text, start = " ".join(words), 0
        for element, word in zip(sentence, words, strict=True):
            yield element, text, start, start + len(word)
            start += len(word) + 1
