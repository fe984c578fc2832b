"""Choosing entries with Z3, so that a lexicon keeps to k and derives no negative example.

Each entry is a Boolean, and a sentence is the formula of its forest. At first a sentence has only
the categories that the statistics chose. When Z3 finds that some sentences cannot all be kept,
those get less likely options too. So the lexicon stays near the likeliest one, and Z3 sees only
the sentences that matter. This is core-guided relaxation (Fu and Malik 2006).
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from gramarye.base.budget import spend
from gramarye.encodings.smtlib import asserted, conjunction, declared, disjunction
from gramarye.grammar.category import Category
from gramarye.grammar.chart import Packed, bottom_up
from gramarye.grammar.lexicon import derive, derive_by_score, forest
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.weighted.likeliest import Scores
from gramarye.solver.completion.answers import Tagging
from gramarye.solver.method import shown_to_z3
from gramarye.solver.z3_session import Session

_Entry: TypeAlias = tuple[str, Category]


@dataclass(frozen=True)
class Stuck:
    """Examples on which no lexicon among their widest options is right."""

    sentences: list[Sentence]


class Selection:
    """A tagging of each positive example, changed until the lexicon keeps to the bounds."""

    def __init__(
        self,
        taggings: dict[Sentence, Tagging],
        negatives: Sequence[Sentence],
        given: Collection[_Entry],
        bounds: Mapping[str, int],
        widen: Callable[[Sentence], Scores | None],
        seed: int,
    ) -> None:
        """``given`` entries are in the lexicon in any case. ``bounds`` has how many more a word
        may have, unless that is any number.

        A tagging is empty if there is none yet. ``widen`` gives more options for a sentence at
        each call, and None when there are no more.
        """
        self.taggings = taggings
        self.negatives = negatives
        self.given, self.bounds, self.widen, self.seed = given, bounds, widen, seed
        #: The examples of each word that Z3 has not been told about.
        self._examples: dict[str, list[Sentence]] = {}
        for sentence in taggings:
            for word in dict.fromkeys(sentence.words):
                self._examples.setdefault(word, []).append(sentence)
        self._session: Session | None = None
        self._script: list[str] = []
        #: The Boolean of each entry, by word, and the words whose bound has yet to be stated anew.
        self._names: dict[str, dict[Category, str]] = {}
        self._grown: dict[str, None] = {}
        #: The assumption that stands for each example which Z3 has, and the options of some.
        self._switches: dict[Sentence, str] = {}
        self._options: dict[Sentence, Scores] = {}
        self._declared = 0
        self._start()

    def solve(self) -> Stuck | None:
        """Change the taggings until all is well, or find examples that have too few options."""
        while True:
            if self._switches and (stuck := self._search()):
                return stuck
            if not self._forbid_negatives():
                return None

    def lexicon(self) -> dict[str, Counter[Category]]:
        """The categories of each word, with their uses in the taggings."""
        found: defaultdict[str, Counter[Category]] = defaultdict(Counter)
        for word, category in self.given:
            found[word][category] = 0
        for sentence, tagging in self.taggings.items():
            for word, category in zip(sentence.words, tagging, strict=False):
                found[word][category] += 1
        return found

    def _start(self) -> None:
        """Open the sentences that have no tagging, or use a category past their word's k best."""
        excess: set[_Entry] = set()
        for word, uses in self.lexicon().items():
            if word in self.bounds:
                own = [(word, c) for c, _ in uses.most_common() if (word, c) not in self.given]
                excess.update(own[self.bounds[word] :])
                if len(own) > self.bounds[word]:
                    self._take_in(word)
        for sentence, tagging in self.taggings.items():
            if not tagging or not excess.isdisjoint(zip(sentence.words, tagging, strict=True)):
                self.relax(sentence)

    def relax(self, sentence: Sentence) -> bool:
        """Give a positive example more options, if there are any."""
        options = None if sentence.negative else self.widen(sentence)
        if options is None:
            if sentence not in self._switches:
                self._pin(sentence)
            return False
        self._options[sentence] = options
        self._state(sentence, self._derivable(sentence, options))
        for word, own in zip(sentence.words, options, strict=True):
            if any((word, category) not in self.given for category in own):
                self._take_in(word)
        return True

    def _take_in(self, word: str) -> None:
        """Let Z3 know how a word is used in all its examples."""
        for sentence in self._examples.pop(word, []):
            if sentence not in self._switches:
                self._pin(sentence)

    def _pin(self, sentence: Sentence) -> None:
        entries = list(map(self._entry, sentence.words, self.taggings[sentence]))
        self._state(sentence, conjunction(entries) if entries else "false")

    def _state(self, sentence: Sentence, formula: str) -> None:
        self._switches[sentence] = switch = self._boolean()
        self._script.append(asserted([f"(=> {switch} {formula})"]))

    def _boolean(self) -> str:
        self._declared += 1
        self._script.append(declared([name := f"b{self._declared}"]))
        return name

    def _entry(self, word: str, category: Category) -> str:
        if (word, category) in self.given:
            return "true"
        names = self._names.setdefault(word, {})
        if category not in names:
            names[category] = self._boolean()
            self._grown[word] = None
        return names[category]

    def _derivable(self, sentence: Sentence, options: Scores) -> str:
        """The formula of a forest, with a Boolean for each inner node."""
        if (root := forest(sentence, options)) is None:
            return "false"
        names: dict[Packed, str] = {}
        for node in bottom_up(root):
            if not node.steps:
                names[node] = self._entry(sentence.words[node.label], node.item)
                continue
            ways = [f"(and {names[left]} {names[right]})" for _, left, right in node.steps]
            names[node] = self._boolean()
            self._script.append(asserted([f"(=> {names[node]} {disjunction(ways)})"]))
        return names[root]

    def _search(self) -> Stuck | None:
        """Relax the sentences that Z3 blames until it has a model, and then retag by that."""
        self._session = session = self._session or Session("QF_FD", self.seed)
        while True:
            self._state_bounds()
            session.add("".join(self._script))
            self._script.clear()
            shown_to_z3(sentence.line for sentence in self._switches)
            spend(len(self._switches))
            if session.check(list(self._switches.values())):
                self._retag(session.model())
                return None
            core = set(session.core())
            blamed = [sentence for sentence, switch in self._switches.items() if switch in core]
            relaxed = [self.relax(sentence) for sentence in blamed]
            if not any(relaxed):
                return Stuck(blamed)

    def _state_bounds(self) -> None:
        for word in self._grown:
            names = self._names[word]
            if len(names) > (room := self.bounds.get(word, len(names))):
                self._script.append(asserted([f"((_ at-most {room}) {' '.join(names.values())})"]))
        self._grown.clear()

    def _retag(self, model: Mapping[str, str]) -> None:
        for sentence, options in self._options.items():
            allowed = [
                {c: score for c, score in own.items() if self._has(model, word, c)}
                for word, own in zip(sentence.words, options, strict=True)
            ]
            self.taggings[sentence] = next(derive_by_score(sentence, allowed)).categories

    def _has(self, model: Mapping[str, str], word: str, category: Category) -> bool:
        name = self._names.get(word, {}).get(category, "")
        return (word, category) in self.given or model.get(name) == "true"

    def _forbid_negatives(self) -> bool:
        """Rule out one derivation of each negative example that has one. Says if any had."""
        lexicon = self.lexicon() if self.negatives else {}
        found = False
        for sentence in self.negatives:
            derivation = next(derive(sentence, [lexicon[word] for word in sentence.words]), None)
            if derivation is None:
                continue
            found = True
            if sentence not in self._switches:
                self._switches[sentence] = self._boolean()
            entries = list(map(self._entry, sentence.words, derivation.categories))
            self._script.append(
                asserted([f"(not {conjunction([self._switches[sentence], *entries])})"])
            )
            for word, category in zip(sentence.words, derivation.categories, strict=True):
                if (word, category) not in self.given:
                    self._take_in(word)
        return found
