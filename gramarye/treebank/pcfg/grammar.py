"""A treebank grammar (Charniak 1996): the rules and the words that its trees use."""

from dataclasses import dataclass

from gramarye.treebank.archive import Stored, check_fit
from gramarye.treebank.pcfg.lexicon import WordModel
from gramarye.treebank.pcfg.rules import RuleTable
from gramarye.treebank.trees import ROOTS


@dataclass(frozen=True, eq=False)
class TreebankGrammar:
    """Rules and words, with the label that the treebank gives its outer bracket."""

    table: RuleTable
    lexicon: WordModel
    root: str | None

    def state(self) -> Stored:
        """What a model file holds."""
        return {"table": self.table.state(), "lexicon": self.lexicon.state(), "root": self.root}

    @classmethod
    def restored(cls, state: Stored) -> "TreebankGrammar":
        """The grammar that a model file holds."""
        table, root = RuleTable.restored(state["table"]), state["root"]
        check_fit(root is None or root.upper() in ROOTS)
        return cls(table, WordModel.restored(table, state["lexicon"]), root)
