"""Text on which nothing was tuned, so that a speed-up is not a fit to the usual corpora.

It comes from NLTK's data, in the folder that `NLTK_DATA` names, and from Debian's `dict-gcide`.
"""

import gzip
import os
import re
from functools import cache
from pathlib import Path

import polyseme as ps
from benchmarks.harness import CACHE

GCIDE = Path("/usr/share/dictd/gcide.dict.dz")
SMALL, MEDIUM, LARGE = "Inaugurals", "Film reviews", "GCIDE"


def nltk_corpus(name):
    return Path(os.environ["NLTK_DATA"], "corpora", name)


@cache
def documents(name):
    """The texts: speeches, reviews, or the entries of the dictionary."""
    if name == LARGE:
        entries = re.split(r"\n\n(?=\S)", gzip.decompress(GCIDE.read_bytes()).decode("latin-1"))
        return [" ".join(entry.split()) for entry in entries]
    folder = nltk_corpus({SMALL: "inaugural", MEDIUM: "movie_reviews"}[name])
    return [file.read_text("latin-1") for file in sorted(folder.rglob("*.txt"))]


def text_file(name):
    """A file with a document a line."""
    file = CACHE / f"{name} raw.txt"
    if not file.exists():
        CACHE.mkdir(exist_ok=True)
        file.write_text("".join(" ".join(text.split()) + "\n" for text in documents(name)), "utf-8")
    return file


def trained(name):
    """The folder of default vectors for that text."""
    folder = CACHE / f"{name}.vectors"
    if not folder.exists():
        ps.train(text_file(name), output=folder)
    return folder
