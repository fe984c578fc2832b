r"""Unification, matching and generalisation of categories with variables.

A category is coded as a string with one character for each variable and basic category, and
brackets around every functor; several are joined by spaces. Substitution is then ``str.replace``,
the occurs check is ``in``, and a whole hypothesis is one hashable value that needs no undoing.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from gramarye.base import limits
from gramarye.base.errors import InputError, Unknown
from gramarye.grammar.category import Basic, Category, Functor, S, subcategories

OVER, UNDER, AXIOM = "/", "-", "$"
#: Variables lie between these. The basic categories other than the axiom come after them.
_FIRST, _BASICS = "0", "\U00100000"


def variable(number: int) -> str:
    """The code of ``x1``, ``x2``, …"""
    if number > limits.VARIABLES:
        raise InputError(f"x{number} is past the limit of {limits.VARIABLES:,} variables")
    return chr(47 + number)


def number_of(code: str) -> int:
    """The inverse of :func:`variable`."""
    return ord(code) - 47


LAST_VARIABLE = variable(limits.VARIABLES)


def is_variable(code: str) -> bool:
    """Whether a coded category is a variable."""
    return _FIRST <= code < _BASICS


def variables_in(coded: str) -> list[str]:
    """The variables, in order of appearance."""
    return [code for code in dict.fromkeys(coded) if _FIRST <= code < _BASICS]


def constrained(pattern: str) -> dict[int, str]:
    """The categories of a pattern, by position, less the variables that stand nowhere else."""
    uses = Counter(pattern)
    terms = enumerate(pattern.split(" "))
    return {at: term for at, term in terms if not is_variable(term) or uses[term] > 1}


class Coder(dict[str, str]):
    r"""Codes categories, and maps each coded one to its text.

    >>> coder = Coder()
    >>> a, b = (coder.code(Category.parse(text)) for text in (r"x1\S", r"(N/x2)\x2"))
    >>> coder[unify(a, a, b)]
    '(N/S)\\S'
    """

    def __init__(self) -> None:
        super().__init__()
        self.basics: dict[Category, str] = {S: AXIOM}
        self._names = {UNDER: "\\", AXIOM: "S", OVER: "/", "(": "(", ")": ")"}
        self._categories: dict[str, Category] = {}

    def code(self, category: Category) -> str:
        """A category, coded."""
        codes: dict[Category, str] = {}
        for part in subcategories([category]):
            if isinstance(part, Functor):
                codes[part] = functor(part.slash == "/", codes[part.argument], codes[part.result])
            elif isinstance(part, Basic) and part.is_variable:
                codes[part] = variable(int(part.name[1:20]))
            else:
                codes[part] = self.basics.setdefault(part, chr(ord(_BASICS) + len(self.basics)))
                self._names[codes[part]] = str(part)
        return codes[category]

    def __missing__(self, coded: str) -> str:
        if len(self) > limits.HELD // 10:
            self.clear()
            self._categories.clear()
        names = self._names
        inner = coded[1:-1] or coded
        text = self[coded] = "".join([names.get(c) or f"x{ord(c) - 47}" for c in inner])
        return text

    def category(self, coded: str) -> Category:
        """The inverse of :meth:`code`."""
        if coded not in self._categories:
            self._categories[coded] = Category.parse(self[coded])
        return self._categories[coded]


def functor(forward: bool, argument: str, result: str) -> str:
    """A coded functor."""
    return f"({result}/{argument})" if forward else f"({argument}-{result})"


def sides(coded: str) -> tuple[bool, str, str]:
    """The inverse of :func:`functor`."""
    left = term_at(coded, 1)
    right = coded[len(left) + 2 : -1]
    return (True, right, left) if coded[len(left) + 1] == OVER else (False, left, right)


def term_at(coded: str, start: int) -> str:
    """The category that starts at a position."""
    if coded[start] != "(":
        return coded[start]
    end, unclosed = start + 1, 1
    while unclosed:
        following = coded.index(")", end) + 1
        unclosed += coded.count("(", end, following) - 1
        end = following
    return coded[start:end]


def unify(state: str, a: str, b: str) -> str | None:
    """``state`` under the most general unifier of ``a`` and ``b``, or None if they have none.

    Of two variables the later is bound, so a class keeps the name of its first.
    """
    while a != b:
        at = 0
        while a[at] == b[at]:
            at += 1
        x, y = a[at], b[at]
        if _FIRST <= y < _BASICS and (y > x or x >= _BASICS):
            a, b, x, y = b, a, y, x
        elif not _FIRST <= x < _BASICS:
            return None
        if y == "(":
            y = term_at(b, at)
            if x in y:
                return None
        a, b, state = a[at:].replace(x, y), b[at:].replace(x, y), state.replace(x, y)
        if len(state) > limits.CODED_SYMBOLS:
            raise Unknown(f"the categories grow past {limits.CODED_SYMBOLS:,} symbols")
    return state


def match(
    pattern: str, instance: str, given: dict[str, str] | None = None
) -> dict[str, str] | None:
    """The substitution that extends ``given`` and turns a pattern into an instance, if any."""
    images = dict(given or {})
    at = 0
    for code in pattern:
        if _FIRST <= code < _BASICS:
            term = term_at(instance, at)
            if images.setdefault(code, term) != term:
                return None
            at += len(term)
        elif instance[at] == code:
            at += 1
        else:
            return None
    return images


def generalise(a: str, b: str, fresh: Iterator[str]) -> str:
    """The least general pattern of which both are instances. Its variables come from ``fresh``."""
    names: dict[tuple[str, str], str] = {}
    pieces = []
    i = j = 0
    while i < len(a):
        x, y = a[i], b[j]
        if x == y == "(" and a[i + 1 + len(term_at(a, i + 1))] != b[j + 1 + len(term_at(b, j + 1))]:
            x = ""
        if x == y and not is_variable(x):
            pieces.append(x)
        else:
            x, y = term_at(a, i), term_at(b, j)
            if (x, y) not in names:
                names[x, y] = next(fresh)
            pieces.append(names[x, y])
        i, j = i + len(x), j + len(y)
    return "".join(pieces)


def subterms(terms: Iterable[str]) -> list[str]:
    """The axiom, the terms and all their parts, each once and after its own parts."""
    found = {AXIOM: None}
    for term in terms:
        opened = []
        for at, code in enumerate("" if term in found else term):
            if code == "(":
                opened.append(at)
            elif code == ")":
                found[term[opened.pop() : at + 1]] = None
            elif code not in (OVER, UNDER):
                found[code] = None
    return list(found)
