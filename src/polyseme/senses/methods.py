"""The sense methods, by the names that the command line and saved models use."""

from polyseme.senses.decision_list import DecisionList
from polyseme.senses.hyperlex import HyperLex
from polyseme.senses.induction import InducedSenses
from polyseme.senses.linear import LinearSenses
from polyseme.senses.model import SenseModel
from polyseme.senses.seeded import SeededSenses
from polyseme.senses.yarowsky import Yarowsky

METHODS: dict[str, type[SenseModel]] = {
    kind.method: kind
    for kind in (LinearSenses, DecisionList, SeededSenses, Yarowsky, InducedSenses, HyperLex)
}
