"""Notice text whose words are not all parted by spaces: unspaced scripts, and elisions."""

import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from polyseme.errors import InputError, warn
from polyseme.text.contractions import ELISIONS

# Each script's letters, and the length of its typical word.
_UNSPACED = {
    "Chinese or Japanese": (re.compile("[\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003134f]"), 1.7),
    "Thai, Lao, Burmese or Khmer": (re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"), 5.0),
}
_REFUSED_SHARE, _WARNED_SHARE = 0.25, 0.01
# A vowel must follow, or "all's" and "c'mon" would count.
_ELIDED = re.compile(f"(?:{'|'.join(set().union(*ELISIONS.values()))})'[aeiouhéèêâîôœ]", re.I)


def check_spacing(
    words: Sequence[str], counts: NDArray[np.int64], name: str, tokenized: bool
) -> None:
    """Refuse text whose tokens are whole clauses. Text that was segmented already passes."""
    foreign = [place for place, word in enumerate(words) if not word.isascii()]
    for script, (letters, typical) in _UNSPACED.items():
        sizes = np.array([len(letters.findall(words[place])) for place in foreign], np.int64)
        tokens = counts[foreign][sizes > 0].sum()
        hidden_words = (counts[foreign] * sizes).sum() / typical
        if hidden_words <= (4 if tokenized else 2) * tokens:
            continue
        share = hidden_words / (counts.sum() - tokens + hidden_words)
        message = (
            f"About {share:.0%} of {name} is {script}, written without spaces, so its words cannot "
            "be found. Segment it first, or pass --tag with a spaCy model for its language."
        )
        if share >= _REFUSED_SHARE:
            raise InputError(message)
        if share >= _WARNED_SHARE:
            warn(message)


def check_elisions(words: Sequence[str], counts: NDArray[np.int64], name: str) -> None:
    """In the wrong language "l'eau" is one word, so most uses of "eau" would go uncounted."""
    joined = [place for place, word in enumerate(words) if "'" in word and _ELIDED.match(word)]
    if counts[joined].sum() >= _WARNED_SHARE * counts.sum():
        warn(
            f"{name} has many words like {words[joined[0]]}. To part them, name its language "
            f"with --language: one of {', '.join(ELISIONS)}."
        )
