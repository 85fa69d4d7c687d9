"""Words that stand for two: English contractions, and the elided articles of Romance languages."""

_WHOLE = {"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not"}
_WHOLE |= {"ain't": "is not", "let's": "let us"}
_ENDINGS = {"n't": "not", "'re": "are", "'ve": "have", "'ll": "will", "'m": "am", "'d": "would"}
# After any other word, 's is more likely a possessive.
_BEFORE_IS = {"he", "she", "it", "that", "there", "here", "what", "who", "where", "how"}

ELISIONS = {
    "fr": {"l", "d", "j", "m", "n", "s", "t", "c", "qu", "jusqu", "lorsqu", "puisqu", "quoiqu"},
    "it": {"l", "d", "c", "un", "all", "dall", "dell", "nell", "sull", "quest", "quell"},
    "ca": {"l", "d", "m", "n", "s", "t"},
}


def expand_contraction(word: str) -> list[str]:
    """
    >>> [expand_contraction(word) for word in ["shouldn't've", "it's", "otter's"]]
    [['should', 'not', 'have'], ['it', 'is'], ["otter's"]]
    """
    lower = word.lower()
    if lower in _WHOLE:
        return _WHOLE[lower].split()
    if lower.endswith("'s") and lower[:-2] in _BEFORE_IS:
        return [word[:-2], "is"]
    for ending, full in _ENDINGS.items():
        if lower.endswith(ending) and len(word) > len(ending) and word.count("'") < 4:
            return [*expand_contraction(word[: -len(ending)]), full]
    return [word]


def split_elision(word: str, language: str) -> list[str]:
    """
    >>> split_elision("l'eau", "fr"), split_elision("aujourd'hui", "fr")
    (["l'", 'eau'], ["aujourd'hui"])
    """
    article, mark, rest = word.partition("'")
    return [article + mark, rest] if rest and article.lower() in ELISIONS[language] else [word]
