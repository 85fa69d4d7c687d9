"""Where WordNet is: in a folder that the user names, or among NLTK's data."""

import os
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path

from polyseme.errors import InputError, require
from polyseme.storage.files import PathLike

FILE_NAMES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_FILES = ["cntlist.rev", "lexnames", "index.sense"] + [
    file
    for name in FILE_NAMES.values()
    for file in (f"index.{name}", f"data.{name}", f"{name}.exc")
]
_SUBFOLDERS = ("", "wordnet", "dict", "corpora/wordnet")


def named_copy(folder: PathLike) -> Path:
    places = [Path(folder, inner).expanduser().resolve() for inner in _SUBFOLDERS]
    root = next((place for place in places if (place / "data.noun").is_file()), None)
    if root is None:
        raise InputError(f"{folder} is not an unpacked WordNet folder: it has no data.noun.")
    return root


def standard_copy(download: bool) -> Path:
    """The folder or the zip file in NLTK's data."""
    # NLTK is slow to import, and until then its list of folders is known to start with these.
    usual = [*os.environ.get("NLTK_DATA", "").split(os.pathsep), "~/nltk_data"]
    if "nltk" not in sys.modules and (root := _first_copy(usual)):
        return root
    nltk = require("nltk", "wordnet")
    if root := _first_copy(nltk.data.path):
        return root
    if not download:
        raise InputError(
            "WordNet was not found. Name its folder with --wordnet-folder, or add --download to "
            "fetch it once into NLTK's data (in Python: WordNet(folder) or WordNet(download=True))."
        )
    if not nltk.download("wordnet", quiet=True):
        raise InputError("WordNet could not be downloaded. Name a copy with --wordnet-folder.")
    return standard_copy(download=False)


def contents(root: Path) -> Path | zipfile.Path:
    """The folder of WordNet's files, on disk or within a zip file. All must be there."""
    try:
        files = zipfile.Path(root, "wordnet/") if root.is_file() else root
    except zipfile.BadZipFile as error:
        raise InputError(f"The WordNet in {root} is damaged: {error}") from error
    if missing := [name for name in _FILES if not (files / name).is_file()]:
        raise InputError(f"The WordNet in {root} lacks {', '.join(missing)}.")
    return files


def _first_copy(folders: Iterable[str]) -> Path | None:
    homes = [Path(os.path.expanduser(folder), "corpora") for folder in folders if folder]
    places = (home / name for name in ("wordnet", "wordnet.zip") for home in homes)
    return next((place.resolve() for place in places if os.path.exists(place)), None)
