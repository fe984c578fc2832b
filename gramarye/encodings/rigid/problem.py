"""A plain corpus as the problem of Moreau (2004): find categories that derive every sentence.

A *slot* holds one category of one word, so a rigid grammar has one for each word and a k-valued
grammar up to k. A hypothesis is a :class:`TermList` with a term for each slot. A slot that no
occurrence of its word uses is ``UNUSED``.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple, Self, TypeVar

from gramarye.base.budget import spend
from gramarye.encodings.problem import Problem, sentences_on
from gramarye.encodings.rigid.initial import InitialAssignment
from gramarye.encodings.setting import Setting
from gramarye.grammar.corpus import Corpus, doubts
from gramarye.grammar.formats import lexicon_file
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Rule, Sentence, Structure
from gramarye.grammar.terms import (
    AXIOM,
    Bindings,
    Term,
    TermList,
    functor_term,
    number_of,
    substituted,
    variable,
    variables_in,
)

T = TypeVar("T")


class Parse(NamedTuple):
    """A choice for one sentence: the slot of each of its words, and the applications."""

    slots: tuple[int, ...]
    structure: Structure


class RigidProblem(Problem):
    """The slots of the words, and the sentences that their categories must derive."""

    def __init__(self, initial: InitialAssignment, lines: Collection[int] | None = None) -> None:
        """``lines`` are the sentences to keep, if not all."""
        corpus, setting = initial.corpus, initial.setting
        given = {(word, None) for word in initial.given}
        super().__init__(corpus, setting, sentences_on(corpus, lines), given)
        self.initial = initial
        self.coder = initial.coder
        self.rules: tuple[Rule, ...] = (setting.rule,) if setting.rule else ("FA", "BA")
        own = initial.terms
        if lines is not None:
            vocabulary = self.vocabulary()
            own = {word: terms for word, terms in own.items() if (word, None) in vocabulary}
        #: The slots of each word, and the word of each slot.
        self.slots: dict[str, range] = {}
        self.words: list[str] = []
        for word, terms in own.items():
            self.slots[word] = range(len(self.words), len(self.words) + len(terms))
            self.words += [word] * len(terms)
        #: The term of each slot in the initial assignment.
        self.initial_terms = list(chain.from_iterable(own.values()))
        self._has_spare_slots = not all(self.initial_terms)
        #: The same without the unused slots.
        self.initial_named = TermList.of(filter(None, self.initial_terms))
        #: Whether some word has several slots that unification can fill or merge.
        self.has_sets = any(len(terms) > 1 and variables_in(*terms) for terms in own.values())
        #: The initial assignment under the assumptions, or None if they contradict each other.
        self.start = self._under_assumptions(TermList.of(self.initial_terms))

    @classmethod
    def of(cls, corpus: Corpus, setting: Setting) -> Self:
        """The problem of a whole corpus."""
        return cls(InitialAssignment(corpus, setting))

    def only(self, lines: Collection[int]) -> Self:
        return type(self)(self.initial, lines)

    def _under_assumptions(self, initial: TermList) -> TermList | None:
        if not self.initial.assumed:
            return initial
        found = initial.unified(self.initial.assumed)
        rule = self.setting.rule
        if found is None or (rule and found.has_slash(forward=rule == "BA")):
            return None
        return self.canonical(found)

    @cached_property
    def _first_occurrences(self) -> dict[str, tuple[int, int]]:
        """The line and position at which each unknown word first stands.

        An assumption stays with its occurrence if that line is left out. Otherwise leaving out a
        line could make a corpus inconsistent, and conflicts and repairs would have no meaning.
        """
        found: dict[str, tuple[int, int]] = {}
        kept = {sentence.line for sentence in self.positives}
        for sentence in self.corpus:
            for at, word in enumerate(() if sentence.negative else sentence.words):
                counts = sentence.line in kept or word in self.initial.given
                if counts and word not in self.initial.known:
                    found.setdefault(word, (sentence.line, at))
        return found

    def choices(self, sentence: Sentence) -> list[range]:
        """The slots that each word may use. A word's own variable is its first occurrence's."""
        slots = [self.slots[word] for word in sentence.words]
        if self._has_spare_slots:
            for at, word in enumerate(sentence.words):
                if self._first_occurrences.get(word) == (sentence.line, at):
                    slots[at] = slots[at][:1]
        return slots

    def cells(self, values: Sequence[T], sentence: Sentence) -> tuple[tuple[T, ...], ...]:
        """Of one value for each slot, those that each word of a sentence may use."""
        return tuple([tuple(values[own.start : own.stop]) for own in self.choices(sentence)])

    def given_slots(self) -> list[int]:
        """The slots of which something is known or assumed."""
        pairs = enumerate(zip(self.words, self.initial_terms, strict=True))
        return [slot for slot, (word, term) in pairs if term and word in self.initial.given]

    def canonical(self, hypothesis: TermList) -> TermList:
        """A hypothesis with the variables that parsing brought in numbered as they appear."""
        return hypothesis.canonical(self.initial.first_fresh)

    def next_variable(self, hypothesis: TermList) -> int:
        """The number of the first variable that is sure to be unused in a hypothesis."""
        return hypothesis.next_variable(self.initial.first_fresh)

    def extended(self, hypothesis: TermList, parses: Iterable[Parse]) -> TermList | None:
        """A hypothesis with the constraints of these parses solved, or None if they contradict.

        Each parse is solved on its own slots, so that the time follows the corpus, and not its
        product with the vocabulary.
        """
        terms = hypothesis.terms()
        holders: dict[Term, set[int]] = {}
        for slot, term in enumerate(terms):
            for name in variables_in(term):
                holders.setdefault(name, set()).add(slot)
        fresh = self.next_variable(hypothesis)
        spend(2 * len(terms))
        for slots, structure in parses:
            for slot in slots:
                if not terms[slot]:
                    terms[slot] = variable(fresh)
                    holders[terms[slot]] = {slot}
                    fresh += 1
            bindings = _unifier(tuple([terms[slot] for slot in slots]), structure, fresh)
            if bindings is None:
                return None
            changed = set().union(*(holders.pop(name) for name in bindings))
            spend(len(slots) + 3 * len(changed))
            for slot in changed:
                terms[slot] = substituted(terms[slot], bindings)
                for name in variables_in(terms[slot]):
                    holders.setdefault(name, set()).add(slot)
                    fresh = max(fresh, number_of(name) + 1)
        return self.canonical(TermList.of(terms))

    def lexicon(self, hypothesis: TermList) -> Lexicon:
        """The words and their categories in a hypothesis."""
        spend(10 + len(self.words))
        pairs = zip(self.words, hypothesis, strict=False)
        types = self.setting.known.types if self.setting.known else None
        return Lexicon(((word, self.coder.category(term)) for word, term in pairs if term), types)

    def derives_negative(self, hypothesis: TermList) -> bool:
        """Whether a hypothesis's own lexicon derives a negative example."""
        return bool(self.negatives) and any(map(self.lexicon(hypothesis).accepts, self.negatives))

    def named(self, hypothesis: TermList) -> TermList:
        """Only the slots that the initial assignment fills: for a word, its first occurrence's."""
        if not self._has_spare_slots:
            return hypothesis
        pairs = zip(self.initial_terms, hypothesis, strict=True)
        return TermList.of(term for initial, term in pairs if initial)

    def spread(self, named: TermList) -> TermList:
        """The inverse of :meth:`named`, with the other slots unused."""
        terms = iter(named)
        return TermList.of([initial and next(terms) for initial in self.initial_terms])

    def constraints(self, named: TermList) -> list[str]:
        """The :meth:`substitution` as equations. Of two variables, the earlier is written first."""
        pairs = self.substitution(named).items()
        return [f"{b} = {a}" if b[0] == "x" and b[1:].isdigit() else f"{a} = {b}" for a, b in pairs]

    def substitution(self, named: TermList) -> dict[str, str]:
        """The categories that :meth:`named` slots give to the initial variables, as text."""
        images: Iterable[tuple[Term, Term]]
        if self.initial.known:
            images = sorted((self.initial_named.match(named) or {}).items())
        else:
            images = zip(self.initial_named, named, strict=True)
        text = self.coder.text
        return {text(name): text(image) for name, image in images if name != image}

    @cached_property
    def template(self) -> str:
        """The text of a lexicon, with ``%s`` for the category of each slot."""
        types = self.setting.known.types if self.setting.known else {}
        text = lexicon_file.write([(word, "\0") for word in self.words], types)
        return text.replace("%", "%%").replace("\0", "%s")

    def notes(self) -> list[str]:
        return doubts(self.corpus) + super().notes()


@lru_cache(maxsize=1 << 14)
def _unifier(terms: tuple[Term, ...], structure: Structure, fresh: int) -> Bindings | None:
    """The most general substitution that lets these categories reach ``S`` by a structure."""
    reached = list(terms)
    equations = []
    for number, (rule, start, split, _) in enumerate(structure, fresh):
        head, argument = (start, split) if rule == "FA" else (split, start)
        result = variable(number)
        equations.append((reached[head], functor_term(rule == "FA", reached[argument], result)))
        reached[start] = result
    names = variables_in(*terms)
    images = TermList.of(names).unified([*equations, (reached[0], AXIOM)])
    if images is None:
        return None
    return {name: image for name, image in zip(names, images, strict=False) if name != image}
