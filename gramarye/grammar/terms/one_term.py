"""The coding of a term as a string, with unification and matching on that code."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import count
from typing import NewType

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.base.errors import InputError, Unknown

Term = NewType("Term", str)
#: The image of each variable.
Bindings = dict[Term, Term]

AXIOM = Term("$")
#: The place of a term in a list, before there is one. It is the only term that is false.
UNUSED = Term("")

OVER, UNDER = "/", "-"
#: Variables lie from the first of these up to the second. Other basic categories come after.
_FIRST, BASICS = "0", "\U00100000"
OFFSET = ord(_FIRST) - 1
VARIABLE = re.compile(f"[{_FIRST}-\U000fffff]")


def variable(number: int) -> Term:
    """``x1``, ``x2``, …"""
    if number > limits.VARIABLES:
        raise InputError(f"x{number} is past the limit of {limits.VARIABLES:,} variables")
    return Term(chr(OFFSET + number))


def variables_from(number: int) -> Iterator[Term]:
    """The variable with this number, and those after it."""
    return map(variable, count(number))


def number_of(name: Term) -> int:
    """The inverse of :func:`variable`."""
    return ord(name) - OFFSET


def is_variable(term: Term) -> bool:
    """Whether a term is a variable."""
    return _FIRST <= term < BASICS


def is_functor(term: Term) -> bool:
    """Whether a term has a slash."""
    return len(term) > 1


def variables_in(*terms: Term) -> list[Term]:
    """The distinct variables, in order of appearance."""
    return list(dict.fromkeys(VARIABLE.findall("".join(terms))))


def functor_term(forward: bool, argument: Term, result: Term) -> Term:
    """The functor that takes its argument on the right, if ``forward``, or else on the left."""
    return Term(f"({result}/{argument})" if forward else f"({argument}-{result})")


def sides(functor: Term) -> tuple[bool, Term, Term]:
    """The inverse of :func:`functor_term`."""
    left = term_at(functor, 1)
    right = Term(functor[len(left) + 2 : -1])
    return (True, right, left) if functor[len(left) + 1] == OVER else (False, left, right)


def substituted(term: Term, bindings: Mapping[Term, Term]) -> Term:
    """A term with each variable replaced by its image."""
    return Term(bounded("".join([bindings.get(Term(code), code) for code in term])))


def shape(term: Term) -> Term:
    """A term with all its variables made the same, which no renaming changes."""
    return Term(VARIABLE.sub(_FIRST, term))


@lru_cache(maxsize=1 << 14)
def renamed(term: Term) -> Term:
    """A term with its variables numbered from 1 as they appear."""
    return Term(term.translate(renumbering("".join(VARIABLE.findall(term)), 1)))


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
            elif code not in (OVER, UNDER):
                found[Term(code)] = None
    return list(found)


def match(pattern: Term, instance: Term, given: Bindings) -> Bindings | None:
    """The substitution that extends ``given`` and turns a pattern into an instance, if any."""
    images = dict(given)
    at = 0
    for code in pattern:
        if _FIRST <= code < BASICS:
            term = term_at(instance, at)
            if images.setdefault(Term(code), term) != term:
                return None
            at += len(term)
        elif instance[at] == code:
            at += 1
        else:
            return None
    return images


def term_at(code: str, start: int) -> Term:
    """The term that starts at a position."""
    if code[start] != "(":
        return code[start]  # type: ignore[return-value]
    end, unclosed = start + 1, 1
    while unclosed:
        following = code.index(")", end) + 1
        unclosed += code.count("(", end, following) - 1
        end = following
    return code[start:end]  # type: ignore[return-value]


def main_slash(code: str, start: int) -> str:
    """The slash of the functor that starts at a position."""
    return code[start + 1 + len(term_at(code, start + 1))]


def unify(code: str, a: str, b: str) -> str | None:
    """Bind a variable at the first place where ``a`` and ``b`` differ, until they do not."""
    while a != b:
        at = 0
        while a[at] == b[at]:
            at += 1
        name, image = a[at], b[at]
        if _FIRST <= image < BASICS and (image > name or name >= BASICS):
            a, b, name, image = b, a, image, name
        elif not _FIRST <= name < BASICS:
            return None
        if image == "(":
            image = term_at(b, at)
            if name in image:
                return None
        a, b = a[at:].replace(name, image), b[at:].replace(name, image)
        code = code.replace(name, image)
        if len(code) > 4096:
            bounded(code)
    return code


def applications(
    code: str, left: str, right: str, forward: bool, backward: bool, result: str
) -> list[str]:
    """A code under each allowed application of one term to the other that unifies."""
    found = []
    if forward and (solved := _as_functor(code, left, f"({result}/{right})")) is not None:
        found.append(solved)
    if backward and (solved := _as_functor(code, right, f"({left}-{result})")) is not None:
        found.append(solved)
    return found


def _as_functor(code: str, head: str, functor: str) -> str | None:
    """Unify a term with a functor, which takes no search unless it is a functor too."""
    if len(head) > 1 or len(code) > 4096:
        return unify(code, head, functor)
    if _FIRST <= head < BASICS and head not in functor:
        return code.replace(head, functor)
    return None


def bounded(code: str) -> str:
    """Unification can double a term with each sentence, so growth is checked where it happens."""
    time_left()
    if len(code) > limits.CODED_SYMBOLS:
        raise Unknown(f"the categories grow past {limits.CODED_SYMBOLS:,} symbols")
    return code


def canonical(code: str, first: int) -> str:
    """A code with its variables from number ``first`` on renumbered as they appear."""
    order = "".join(from_number(first).findall(code))
    return code.translate(renumbering(order, first)) if order else code


@lru_cache(maxsize=256)
def from_number(first: int) -> re.Pattern[str]:
    """A pattern for the variables from this number on."""
    return re.compile(f"[{re.escape(variable(first))}-\U000fffff]")


@lru_cache(maxsize=1 << 14)
def renumbering(order: str, first: int) -> dict[int, int]:
    """A table for ``str.translate`` that numbers these variables in turn."""
    return {ord(name): ord(variable(n)) for n, name in enumerate(dict.fromkeys(order), first)}
