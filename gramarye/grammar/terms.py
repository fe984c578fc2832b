r"""Terms: categories with variables, with their unification, matching and generalisation.

Unification is Robinson's (1965), and the least general generalisation Plotkin's (1970).

This module alone knows how terms are coded. A term is a string with one character for each
variable and basic category, and brackets around every functor; a list of terms is joined by
spaces. Substitution is then ``str.replace``, the occurs check is ``in``, and a whole hypothesis is
one hashable value that a search never has to undo.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from hashlib import blake2b
from itertools import count
from typing import NewType

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.base.errors import InputError, Unknown
from gramarye.grammar.category import Basic, Category, Functor, Over, S, Under, subcategories

Term = NewType("Term", str)
#: The image of each variable.
Bindings = dict[Term, Term]

AXIOM = Term("$")
#: The place of a term in a list, before there is one. It is the only term that is false.
UNUSED = Term("")

_OVER, _UNDER = "/", "-"
#: Variables lie from the first of these up to the second. Other basic categories come after.
_FIRST, _BASICS = "0", "\U00100000"
_OFFSET = ord(_FIRST) - 1
_VARIABLE = re.compile(f"[{_FIRST}-\U000fffff]")
_SHORT = 64


def variable(number: int) -> Term:
    """``x1``, ``x2``, …"""
    if number > limits.VARIABLES:
        raise InputError(f"x{number} is past the limit of {limits.VARIABLES:,} variables")
    return Term(chr(_OFFSET + number))


def variables_from(number: int) -> Iterator[Term]:
    """The variable with this number, and those after it."""
    return map(variable, count(number))


def number_of(name: Term) -> int:
    """The inverse of :func:`variable`."""
    return ord(name) - _OFFSET


def is_variable(term: Term) -> bool:
    """Whether a term is a variable."""
    return _FIRST <= term < _BASICS


def is_functor(term: Term) -> bool:
    """Whether a term has a slash."""
    return len(term) > 1


def variables_in(*terms: Term) -> list[Term]:
    """The distinct variables, in order of appearance."""
    return list(dict.fromkeys(_VARIABLE.findall("".join(terms))))


def functor_term(forward: bool, argument: Term, result: Term) -> Term:
    """The functor that takes its argument on the right, if ``forward``, or else on the left."""
    return Term(f"({result}/{argument})" if forward else f"({argument}-{result})")


def sides(functor: Term) -> tuple[bool, Term, Term]:
    """The inverse of :func:`functor_term`."""
    left = _term_at(functor, 1)
    right = Term(functor[len(left) + 2 : -1])
    return (True, right, left) if functor[len(left) + 1] == _OVER else (False, left, right)


def substituted(term: Term, bindings: Mapping[Term, Term]) -> Term:
    """A term with each variable replaced by its image."""
    return Term(_bounded("".join([bindings.get(Term(code), code) for code in term])))


def shape(term: Term) -> Term:
    """A term with all its variables made the same, which no renaming changes."""
    return Term(_VARIABLE.sub(_FIRST, term))


@lru_cache(maxsize=1 << 14)
def renamed(term: Term) -> Term:
    """A term with its variables numbered from 1 as they appear."""
    return Term(term.translate(_renumbering("".join(_VARIABLE.findall(term)), 1)))


def subterms(terms: Iterable[Term]) -> list[Term]:
    """The axiom, the terms and all their parts, each once and after its own parts."""
    found = {AXIOM: None}
    for term in terms:
        time_left()
        opened = []
        for at, code in enumerate("" if term in found else term):
            if code == "(":
                opened.append(at)
            elif code == ")":
                found[Term(term[opened.pop() : at + 1])] = None
            elif code not in (_OVER, _UNDER):
                found[Term(code)] = None
    return list(found)


class TermList:
    r"""An immutable list of terms that share their variables, such as a rigid hypothesis.

    >>> coder = Coder()
    >>> a, b = (coder.term(Category.parse(text)) for text in (r"x1\S", r"(N/x2)\x2"))
    >>> [coder.text(term) for term in TermList.of([a, variable(2)]).unified([(a, b)])]
    ['(N/S)\\S', 'S']
    """

    __slots__ = ("_code",)

    def __init__(self, code: str) -> None:
        self._code = code

    @staticmethod
    def of(terms: Iterable[Term]) -> "TermList":
        """The list of these terms. A list of no terms has one :data:`UNUSED`."""
        return TermList(" ".join(terms))

    def terms(self) -> list[Term]:
        """A copy that can be indexed and changed."""
        return self._code.split(" ")  # type: ignore[return-value]

    def __iter__(self) -> Iterator[Term]:
        return iter(self.terms())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, TermList) and self._code == other._code

    def __hash__(self) -> int:
        return hash(self._code)

    @property
    def symbols(self) -> int:
        """How long it is when written out."""
        return len(self._code)

    def has_slash(self, forward: bool) -> bool:
        """Whether some term has this slash."""
        return (_OVER if forward else _UNDER) in self._code

    def constrained(self) -> dict[int, Term]:
        """The terms by position, less the unused and the variables that stand nowhere else."""
        uses = Counter(self._code)
        return {at: t for at, t in enumerate(self) if t and (not is_variable(t) or uses[t] > 1)}

    def canonical(self, first: int) -> "TermList":
        """The list with its variables from number ``first`` on renumbered as they appear."""
        return TermList(_canonical(self._code, first))

    def next_variable(self, first: int) -> int:
        """The least number from ``first`` on that is above those of all its variables."""
        later = _from_number(first).findall(self._code)
        return number_of(max(later)) + 1 if later else first

    def unified(self, equations: Iterable[tuple[Term, Term]]) -> "TermList | None":
        """The list under the most general unifier of the equations, or None if they have none.

        Of two variables the later is bound, so a class keeps the name of its first.
        """
        pairs = list(equations)
        left, right = " ".join([a for a, _ in pairs]), " ".join([b for _, b in pairs])
        code = _unify(self._code, left, right)
        return None if code is None else TermList(code)

    def specialised(self, places: Sequence[int], pattern: "TermList") -> "TermList":
        """The list with its terms at these places made instances of a pattern's, as they can be.

        The pattern has variables of its own, above all of this list's.
        """
        terms, equations = self.terms(), []
        for place, image in zip(places, pattern, strict=True):
            if terms[place]:
                equations.append((terms[place], image))
            else:
                terms[place] = image
        found = TermList.of(terms).unified(equations)
        assert found is not None
        return found

    def first(self, count: int) -> "TermList":
        """The list of its first terms."""
        return TermList(" ".join(self._code.split(" ", count)[:count]))

    def part(self, places: Iterable[int]) -> "TermList":
        """The terms at these places, in a form that no renaming changes."""
        terms = self._code.split(" ")
        return TermList(" ".join([terms[place] for place in places])).renamed(1)

    def agrees(self, other: "TermList", places: Sequence[int]) -> bool:
        """Whether two lists have the same terms at these places, up to renaming."""
        mine, theirs = self._code.split(" "), other._code.split(" ")
        for place in places:
            if len(mine[place]) != len(theirs[place]):
                return False
        return self.part(places) == other.part(places)

    def renamed(self, first: int) -> "TermList":
        """The list with all its variables numbered from ``first`` as they appear."""
        order = "".join(_VARIABLE.findall(self._code))
        return TermList(self._code.translate(_renumbering(order, first)))

    def fingerprint(self) -> str | bytes:
        """A short value that stands for the list in a set: if it is long, a hash of 128 bits."""
        if len(self._code) <= _SHORT:
            return self._code
        return blake2b(self._code.encode(errors="surrogatepass"), digest_size=16).digest()

    def match(self, instance: "TermList") -> Bindings | None:
        """The substitution that turns this list into the other, if there is one."""
        return match(Term(self._code), Term(instance._code), {})

    def generalised(self, other: "TermList", fresh: Iterator[Term]) -> "TermList":
        """The least general list of which both are instances, with variables from ``fresh``."""
        a, b = self._code, other._code
        names: dict[tuple[str, str], Term] = {}
        pieces = []
        i = j = 0
        while i < len(a):
            if a[i] == b[j] == "(":
                agree = _main_slash(a, i) == _main_slash(b, j)
            else:
                agree = a[i] == b[j] and not is_variable(Term(a[i]))
            if agree:
                pieces.append(a[i])
                i, j = i + 1, j + 1
            else:
                pair = _term_at(a, i), _term_at(b, j)
                if pair not in names:
                    names[pair] = next(fresh)
                pieces.append(names[pair])
                i, j = i + len(pair[0]), j + len(pair[1])
        return TermList("".join(pieces))

    # A parser keeps its stack at the end of the list, so that one substitution reaches both the
    # words' categories and the phrases'.

    def pushed(self, position: int, fresh: Term) -> "tuple[TermList, bool]":
        """Copy a term to the end. If it was unused it first becomes ``fresh``, which is told."""
        terms = self._code.split(" ")
        was_unused = not terms[position]
        if was_unused:
            terms[position] = fresh
        terms.append(terms[position])
        return TermList(" ".join(terms)), was_unused

    def popped(self, goal: Term) -> "TermList | None":
        """Take the last term off, and unify it with a goal."""
        rest, last = self._code.rsplit(" ", 1)
        code = _unify(rest, last, goal)
        return None if code is None else TermList(code)

    def applied(self, forward: bool, backward: bool, result: Term) -> "list[TermList]":
        """Replace the last two terms by their result, under each allowed rule that unifies."""
        rest, left, right = self._code.rsplit(" ", 2)
        codes = _applications(f"{rest} {result}", left, right, forward, backward, result)
        return list(map(TermList, codes))

    def concluded(self, forward: bool, backward: bool, first: int) -> "list[TermList]":
        """The same for the last application, which gives the axiom. The results are canonical."""
        rest, left, right = self._code.rsplit(" ", 2)
        codes = _applications(rest, left, right, forward, backward, AXIOM)
        return [TermList(_canonical(code, first)) for code in codes]


def match(pattern: Term, instance: Term, given: Bindings) -> Bindings | None:
    """The substitution that extends ``given`` and turns a pattern into an instance, if any."""
    images = dict(given)
    at = 0
    for code in pattern:
        if _FIRST <= code < _BASICS:
            term = _term_at(instance, at)
            if images.setdefault(Term(code), term) != term:
                return None
            at += len(term)
        elif instance[at] == code:
            at += 1
        else:
            return None
    return images


class Coder:
    """Turns categories into terms and back. It numbers the basic categories as it meets them."""

    def __init__(self) -> None:
        self.basics: dict[Category, Term] = {S: AXIOM}
        self._names = {_UNDER: "\\", AXIOM: "S", _OVER: "/", "(": "(", ")": ")"}
        self._categories: dict[Term, Category] = {}
        #: A term in the notation of a lexicon file.
        self.text = lru_cache(limits.HELD // 10)(self._text)

    def term(self, category: Category) -> Term:
        """A category, coded."""
        terms: dict[Category, Term] = {}
        for part in subcategories([category]):
            if isinstance(part, Functor):
                argument, result = terms[part.argument], terms[part.result]
                terms[part] = Term(_bounded(functor_term(part.slash == "/", argument, result)))
            elif isinstance(part, Basic) and part.is_variable:
                terms[part] = variable(int(part.name[1:20]))
            else:
                unused = Term(chr(ord(_BASICS) + len(self.basics)))
                terms[part] = self.basics.setdefault(part, unused)
                self._names[terms[part]] = str(part)
        return terms[category]

    def term_with_wildcards(self, category: Category, blank: Basic, fresh: Iterator[Term]) -> Term:
        """The same, with a fresh variable for each occurrence of ``blank``."""
        term, wildcard = self.term(category), self.term(blank)
        return Term("".join(next(fresh) if code == wildcard else code for code in term))

    def _text(self, term: Term) -> str:
        names = self._names
        unbracketed = term[1:-1] or term
        return "".join([names.get(c) or f"x{ord(c) - _OFFSET}" for c in unbracketed])

    def category(self, term: Term) -> Category:
        """The inverse of :meth:`term`."""
        if term not in self._categories:
            if len(self._categories) > limits.HELD // 10:
                self._categories.clear()
            self._categories[term] = self._decoded(term)
        return self._categories[term]

    def _decoded(self, term: Term) -> Category:
        slashes: list[str] = []
        stack: list[Category] = []
        for at, code in enumerate(term, 1):
            if not at % 4096:
                time_left()
            if code in (_OVER, _UNDER):
                slashes.append(code)
            elif code == ")":
                right, left = stack.pop(), stack.pop()
                stack.append(Over(left, right) if slashes.pop() == _OVER else Under(left, right))
            elif code != "(":
                stack.append(Basic(self.text(Term(code))))
        return stack[0]


def _term_at(code: str, start: int) -> Term:
    """The term that starts at a position."""
    if code[start] != "(":
        return code[start]  # type: ignore[return-value]
    end, unclosed = start + 1, 1
    while unclosed:
        following = code.index(")", end) + 1
        unclosed += code.count("(", end, following) - 1
        end = following
    return code[start:end]  # type: ignore[return-value]


def _main_slash(code: str, start: int) -> str:
    return code[start + 1 + len(_term_at(code, start + 1))]


def _unify(code: str, a: str, b: str) -> str | None:
    """Bind a variable at the first place where ``a`` and ``b`` differ, until they do not."""
    while a != b:
        at = 0
        while a[at] == b[at]:
            at += 1
        name, image = a[at], b[at]
        if _FIRST <= image < _BASICS and (image > name or name >= _BASICS):
            a, b, name, image = b, a, image, name
        elif not _FIRST <= name < _BASICS:
            return None
        if image == "(":
            image = _term_at(b, at)
            if name in image:
                return None
        a, b = a[at:].replace(name, image), b[at:].replace(name, image)
        code = code.replace(name, image)
        if len(code) > 4096:
            _bounded(code)
    return code


def _applications(
    code: str, left: str, right: str, forward: bool, backward: bool, result: str
) -> list[str]:
    found = []
    if forward and (solved := _as_functor(code, left, f"({result}/{right})")) is not None:
        found.append(solved)
    if backward and (solved := _as_functor(code, right, f"({left}-{result})")) is not None:
        found.append(solved)
    return found


def _as_functor(code: str, head: str, functor: str) -> str | None:
    """Unify a term with a functor, which takes no search unless it is a functor too."""
    if len(head) > 1 or len(code) > 4096:
        return _unify(code, head, functor)
    if _FIRST <= head < _BASICS and head not in functor:
        return code.replace(head, functor)
    return None


def _bounded(code: str) -> str:
    """Unification can double a term with each sentence, so growth is checked where it happens."""
    time_left()
    if len(code) > limits.CODED_SYMBOLS:
        raise Unknown(f"the categories grow past {limits.CODED_SYMBOLS:,} symbols")
    return code


def _canonical(code: str, first: int) -> str:
    order = "".join(_from_number(first).findall(code))
    return code.translate(_renumbering(order, first)) if order else code


@lru_cache(maxsize=256)
def _from_number(first: int) -> re.Pattern[str]:
    return re.compile(f"[{re.escape(variable(first))}-\U000fffff]")


@lru_cache(maxsize=1 << 14)
def _renumbering(order: str, first: int) -> dict[int, int]:
    return {ord(name): ord(variable(n)) for n, name in enumerate(dict.fromkeys(order), first)}
