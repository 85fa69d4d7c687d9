"""polyseme senses"""

from cyclopts import App

VERBS = {
    "train": "Learn senses from a table of labelled uses.",
    "bootstrap": "Learn senses from a few labelled uses, or from seed words.",
    "induce": "Find senses with no labels.",
    "label": "Give each use its sense, with a confidence and the evidence.",
    "evaluate": "Cross-validate a method, or score a model.",
    "rules": "Show a model's rules, or export them for editing.",
    "rename": "Rename or merge senses.",
    "ambiguous": "List the most ambiguous words of a corpus.",
    "vectors": "Train one vector for each sense of a word.",
    "wordnet": "Label every content word with its WordNet sense.",
}

senses = App(name="senses", help="Find, learn and label word senses.")
for place, (verb, summary) in enumerate(VERBS.items()):
    senses.command(f"polyseme.cli.senses.{verb}:{verb}", name=verb, help=summary, sort_key=place)
