"""A plain corpus as Moreau's problem (Tellier, section 3.1): a variable for each word.

A *slot* holds one category of one word. A *state* is all the slots, coded as in
:mod:`gramarye.grammar.unify`; a slot that no occurrence of its word uses yet is empty.
"""

import copy
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import chain, count, pairwise
from typing import NamedTuple, Self, TypeVar

from gramarye.base.deadline import time_left
from gramarye.base.errors import InputError, quoted
from gramarye.encodings.setting import Setting
from gramarye.grammar import unify as coded
from gramarye.grammar.category import Basic, Category
from gramarye.grammar.corpus import Corpus, doubts
from gramarye.grammar.formats import lexicon_file
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Rule, Sentence, Structure
from gramarye.grammar.unify import AXIOM, Coder, number_of, unify, variable, variables_in

T = TypeVar("T")


class Parse(NamedTuple):
    """A choice for one sentence: the slot of each of its words, and the applications."""

    slots: tuple[int, ...]
    structure: Structure


class RigidProblem:
    """The initial assignment, with what is known and assumed, and the sentences to derive."""

    def __init__(self, corpus: Corpus, setting: Setting) -> None:
        self.corpus = corpus
        self.setting = setting
        self.coder = Coder()
        self.rules: tuple[Rule, ...] = (setting.rule,) if setting.rule else ("FA", "BA")
        #: The categories of each word in the initial assignment.
        self.initial: dict[str, list[str]] = {}
        known: dict[str, list[str]] = {}
        for word, category in setting.known or ():
            known.setdefault(word, []).append(self.coder.code(category))
        self.known = set(known)
        taken = set(variables_in("".join(chain.from_iterable(known.values()))))
        names = (name for name in map(variable, count(1)) if name not in taken)
        for word in dict.fromkeys(chain.from_iterable(s.words for s in corpus if not s.negative)):
            self.initial[word] = known.get(word) or [next(names), *[""] * (setting.k - 1)]
        self.initial.update(known)
        #: The word that each variable of the initial assignment belongs to.
        self.owners: dict[str, str] = {}
        for word, terms in self.initial.items():
            for name in variables_in("".join(terms)):
                self.owners.setdefault(name, word)
        #: The number of the first variable that the initial assignment does not have.
        self.first_fresh = number_of(max(self.owners, default=variable(0))) + 1
        self._fresh = re.compile(f"[{re.escape(variable(self.first_fresh))}-\U000fffff]")
        wildcards = map(variable, count(self.first_fresh))
        self.assumed = [e for text in setting.assume for e in self.equations(text, wildcards)]
        self._restrict(corpus.sentences)

    def _restrict(self, kept: Sequence[Sentence]) -> None:
        if len(kept) < len(self.corpus):
            assumed = set("".join(chain.from_iterable(self.assumed)))
            used = self.known.union(*(s.words for s in kept if not s.negative))
            self.initial = {w: t for w, t in self.initial.items() if w in used or t[0] in assumed}
            self.owners = {name: w for name, w in self.owners.items() if w in self.initial}
        #: The negative examples that exclude nothing, each with a word that no positive one has.
        self.idle = {
            s.line: w for s in kept if s.negative for w in s.words[::-1] if w not in self.initial
        }
        self.sentences = [sentence for sentence in kept if sentence.line not in self.idle]
        self.positives = [sentence for sentence in self.sentences if not sentence.negative]
        self.negatives = [sentence for sentence in self.sentences if sentence.negative]
        #: The slots of each word, and the word of each slot.
        self.slots: dict[str, range] = {}
        self.words: list[str] = []
        for word, terms in self.initial.items():
            self.slots[word] = range(len(self.words), len(self.words) + len(terms))
            self.words += [word] * len(terms)
        self._firsts: dict[str, tuple[int, int]] = {}
        for sentence in self.positives if self.setting.k > 1 else ():
            for at, word in enumerate(sentence.words):
                if word not in self.known:
                    self._firsts.setdefault(word, (sentence.line, at))
        #: The initial state under the assumptions, or None if they contradict each other.
        self.start = self._assuming(state := " ".join(chain.from_iterable(self.initial.values())))
        self.initial_named = self.named(state)
        #: Whether some word has several slots that unification can fill or merge.
        self.has_sets = any(len(t) > 1 and variables_in("".join(t)) for t in self.initial.values())

    def _assuming(self, state: str) -> str | None:
        if not self.assumed:
            return state
        left, right = (" ".join(side) for side in zip(*self.assumed, strict=True))
        found = unify(state, left, right)
        excluded = {"FA": coded.UNDER, "BA": coded.OVER, None: ""}[self.setting.rule]
        return None if found is None or (excluded and excluded in found) else self.canonical(found)

    def only(self, lines: Collection[int]) -> Self:
        """The problem with these sentences alone. Variables keep their numbers."""
        part, wanted = copy.copy(self), set(lines)
        part.__dict__.pop("template", None)
        part._restrict([sentence for sentence in self.corpus if sentence.line in wanted])
        return part

    def unbounded(self) -> Self:
        """The problem with no bound on the number of subcategories."""
        wider = copy.copy(self)
        wider.setting = replace(self.setting, max_categories=None)
        return wider

    def choices(self, sentence: Sentence) -> list[range]:
        """The slots that each word may use. A word's own variable is its first occurrence's."""
        slots = [self.slots[word] for word in sentence.words]
        for at, word in enumerate(sentence.words if self._firsts else ()):
            if self._firsts.get(word) == (sentence.line, at):
                slots[at] = slots[at][:1]
        return slots

    def cells(self, values: Sequence[T], sentence: Sentence) -> tuple[tuple[T, ...], ...]:
        """Of one value for each slot, those that each word of a sentence may use."""
        return tuple([tuple(values[own.start : own.stop]) for own in self.choices(sentence)])

    def fixed(self) -> list[int]:
        """The slots of which something is known or assumed."""
        assumed = set("".join(chain.from_iterable(self.assumed)))
        terms = chain.from_iterable(self.initial.values())
        pairs = enumerate(zip(self.words, terms, strict=True))
        return [slot for slot, (word, term) in pairs if word in self.known or term in assumed]

    def canonical(self, state: str) -> str:
        """A state with the variables that parsing brought in numbered in order of appearance."""
        order = "".join(self._fresh.findall(state))
        return state.translate(_renaming(order, self.first_fresh)) if order else state

    def fresh(self, state: str) -> int:
        """The number of the first variable that is sure to be unused in a state."""
        return max([self.first_fresh, *(number_of(v) + 1 for v in self._fresh.findall(state))])

    def extended(self, state: str, parses: Iterable[Parse]) -> str | None:
        """A state with the constraints of these parses solved, or None if they contradict.

        Each parse is solved on its own slots, so that the time follows the corpus, and not its
        product with the vocabulary.
        """
        terms = state.split(" ")
        holders: dict[str, set[int]] = {}
        for slot, term in enumerate(terms):
            for name in variables_in(term):
                holders.setdefault(name, set()).add(slot)
        fresh = self.fresh(state)
        for slots, structure in parses:
            time_left()
            for slot in slots:
                if not terms[slot]:
                    terms[slot] = variable(fresh)
                    holders[terms[slot]] = {slot}
                    fresh += 1
            images = _solved(tuple([terms[slot] for slot in slots]), structure, fresh)
            if images is None:
                return None
            for slot in set().union(*(holders.pop(chr(name)) for name in images)):
                terms[slot] = terms[slot].translate(images)
                for name in variables_in(terms[slot]):
                    holders.setdefault(name, set()).add(slot)
                    fresh = max(fresh, number_of(name) + 1)
        return self.canonical(" ".join(terms))

    def lexicon(self, state: str) -> Lexicon:
        """The words and their categories in a state."""
        pairs = zip(self.words, state.split(" "), strict=False)
        types = self.setting.known.types if self.setting.known else None
        return Lexicon(((word, self.coder.category(term)) for word, term in pairs if term), types)

    def derives_negative(self, state: str) -> bool:
        """Whether a state's own lexicon derives a negative example."""
        return bool(self.negatives) and any(map(self.lexicon(state).accepts, self.negatives))

    def named(self, state: str) -> str:
        """Only the slots that the initial assignment fills: for a word, its first occurrence's."""
        if self.setting.k == 1:
            return state
        pairs = zip(chain.from_iterable(self.initial.values()), state.split(" "), strict=True)
        return " ".join(term for initial, term in pairs if initial)

    def substitution(self, named: str) -> dict[str, str]:
        """The categories that :meth:`named` slots give to the initial variables."""
        text = self.coder
        if self.known:
            images: Iterable[tuple[str, str]] = sorted(
                (coded.match(self.initial_named, named) or {}).items()
            )
        else:
            images = zip(self.initial_named[::2], named.split(" "), strict=True)
        return {text[name]: text[image] for name, image in images if name != image}

    @cached_property
    def template(self) -> str:
        """The text of a lexicon, with ``%s`` for the category of each slot."""
        types = self.setting.known.types if self.setting.known else {}
        text = lexicon_file.write([(word, "\0") for word in self.words], types)
        return text.replace("%", "%%").replace("\0", "%s")

    def equations(
        self, text: str, wildcards: Iterator[str], strict: bool = True
    ) -> list[tuple[str, str]]:
        r"""Read ``x1 = x3`` or ``x2 = x1\S``, in which ``_`` stands for any category."""

        def checked(basic: Basic) -> Category:
            if strict and basic.is_variable and self.coder.code(basic) not in self.owners:
                raise InputError(
                    f"the corpus has no variable {basic}; 'gramarye explain' lists those that it "
                    "has, and _ stands for any category"
                )
            return basic

        def side(written: str) -> str:
            term = self.coder.code(Category.parse(written).replace(checked))
            blank = self.coder.basics.get(Basic("_"))
            return "".join(next(wildcards) if code == blank else code for code in term)

        try:
            terms = [side(written) for written in text.split("=")]
        except InputError as error:
            raise InputError(f"cannot use the constraint '{text}': {error.cause}") from None
        if len(terms) < 2 or self.owners.keys().isdisjoint("".join(terms)):
            raise InputError(f"cannot use the constraint '{text}'; write 'x1 = x3' or 'x2 = x1\\S'")
        return list(pairwise(terms))

    def notes(self) -> list[str]:
        """What the user should be told about the input."""
        return doubts(self.corpus) + [
            f"the negative example on line {line} excludes nothing, because no positive one has "
            f"{quoted(word)}"
            for line, word in self.idle.items()
        ]


@lru_cache(maxsize=1 << 14)
def _renaming(order: str, first: int) -> dict[int, int]:
    return {ord(name): ord(variable(n)) for n, name in enumerate(dict.fromkeys(order), first)}


@lru_cache(maxsize=1 << 14)
def _solved(terms: tuple[str, ...], structure: Structure, fresh: int) -> dict[int, str] | None:
    """The unifier that lets these categories reach ``S`` by a structure, for ``str.translate``."""
    reached = list(terms)
    equations = []
    for number, (rule, start, split, _) in enumerate(structure, fresh):
        head, argument = (start, split) if rule == "FA" else (split, start)
        result = variable(number)
        equations.append((reached[head], coded.functor(rule == "FA", reached[argument], result)))
        reached[start] = result
    left, right = (" ".join(side) for side in zip(*equations, (reached[0], AXIOM), strict=True))
    names = variables_in("".join(terms))
    if (images := unify(" ".join(names), left, right)) is None:
        return None
    return {ord(n): image for n, image in zip(names, images.split(" "), strict=False) if n != image}
