"""polyseme demo"""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import polyseme as ps
from polyseme.cli.output import show_rows
from polyseme.cli.senses.showing import show_senses

WORDS = "war", "money", "railroad", "mexico"
ANALOGIES = ("france", "french", "spain"), ("army", "soldiers", "navy"), ("good", "better", "great")
AMBIGUOUS = "power", "interest"


def demo(*, output: Annotated[str, Parameter(name=["--output", "-o"])] = "polyseme-demo") -> None:
    """Learn from two million words of State of the Union speeches, and show the results.

    Parameters
    ----------
    output
        The folder for the speeches, their vectors and the report.
    """
    folder = Path(output)
    corpus = ps.prepare(ps.demo_speeches(folder / "speeches"))
    saved = folder / "speeches.vectors"
    vectors = ps.train(corpus, output=saved, resume=Path(f"{saved}.checkpoint").exists())

    neighbours = ((word, [found.word for found in vectors.similar(word, 6)]) for word in WORDS)
    show_rows(({"word": word, "nearest": near} for word, near in neighbours), title="\nNeighbours")
    answers = (
        {"question": f"{a} is to {b} as {c} is to", "answer": found.word, "score": found.score}
        for a, b, c in ANALOGIES
        for found in vectors.analogy(a, b, c, k=1)
    )
    show_rows(answers, title="\nAnalogies")

    print("\nSenses, found with no labels")
    uses = ps.senses.contexts(corpus, AMBIGUOUS[0])
    model = ps.senses.InducedSenses(vectors=corpus).fit(uses)
    show_senses(ps.senses.summarize(uses, model.predict(uses)), as_json=False)

    report = ps.report(
        corpus, folder / "report.html", vectors, words=WORDS, senses=AMBIGUOUS, title="The speeches"
    )
    print(f"\nOpen {report} for maps, clusters and more. Or try: polyseme similar {saved} peace")
