"""polyseme evaluate"""

from dataclasses import asdict
from pathlib import Path

from polyseme.cli.output import JsonFlag, show_rows
from polyseme.evaluation import scores
from polyseme.vectors.vectors import AnalogyMethod


def evaluate(
    vectors: str,
    /,
    *files: str,
    against: list[str] | None = None,
    method: AnalogyMethod = "add",
    limit: int = scores.ANALOGY_WORDS,
    encoding: str | None = None,
    threads: int | None = None,
    as_json: JsonFlag = False,
) -> None:
    """Score vectors on word pairs and analogies, with 95% intervals and coverage.

    Parameters
    ----------
    vectors
        Saved vectors, or a word2vec, GloVe or fastText file.
    files
        Files with two words and a score a line, or with four words a line.
    against
        Other vectors to score side by side, on the words that all know. May be repeated.
    method
        How to answer analogies: add for 3CosAdd, mul for 3CosMul.
    limit
        Analogies use only this many of the commonest words.
    encoding
        The encoding of FILES, if it is not UTF-8.
    threads
        By default, all the cores that this process may use.
    """
    saved = [file for file in files if Path(file).is_dir()]  # A folder can only be more vectors.
    models = [vectors, *saved, *(against or ())]
    tests = [file for file in files if file not in saved]
    found = scores.evaluate(
        models, tests, method=method, limit=limit, encoding=encoding, threads=threads
    )
    rows = [asdict(score) for score in found]
    if not as_json:
        sectioned = {row["test"] for row in rows if row["section"]}
        for row in rows:
            row["coverage"] = f"{row['coverage']:.0%}".rjust(8)
            row["section"] = row["section"] or ("(all)" if row["test"] in sectioned else "")
            if not sectioned:
                del row["section"]
            if len(models) == 1:
                del row["model"]
    show_rows(rows, as_json)
