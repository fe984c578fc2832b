"""A whole plain hypothesis: a list of terms that share their variables."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from hashlib import blake2b

from gramarye.grammar.terms.one_term import (
    AXIOM,
    OVER,
    UNDER,
    VARIABLE,
    Bindings,
    Term,
    applications,
    canonical,
    from_number,
    is_variable,
    main_slash,
    match,
    number_of,
    renumbering,
    term_at,
    unify,
)

#: The longest code that is its own fingerprint.
_SHORT = 64


class TermList:
    r"""An immutable list of terms that share their variables, such as a rigid hypothesis.

    >>> from gramarye.grammar.category import Category
    >>> from gramarye.grammar.terms import Coder, variable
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
        return (OVER if forward else UNDER) in self._code

    def constrained(self) -> dict[int, Term]:
        """The terms by position, less the unused and the variables that stand nowhere else."""
        uses = Counter(self._code)
        return {at: t for at, t in enumerate(self) if t and (not is_variable(t) or uses[t] > 1)}

    def canonical(self, first: int) -> "TermList":
        """The list with its variables from number ``first`` on renumbered as they appear."""
        return TermList(canonical(self._code, first))

    def next_variable(self, first: int) -> int:
        """The least number from ``first`` on that is above those of all its variables."""
        later = from_number(first).findall(self._code)
        return number_of(max(later)) + 1 if later else first

    def unified(self, equations: Iterable[tuple[Term, Term]]) -> "TermList | None":
        """The list under the most general unifier of the equations, or None if they have none.

        Of two variables the later is bound, so a class keeps the name of its first.
        """
        pairs = list(equations)
        left, right = " ".join([a for a, _ in pairs]), " ".join([b for _, b in pairs])
        code = unify(self._code, left, right)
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
        order = "".join(VARIABLE.findall(self._code))
        return TermList(self._code.translate(renumbering(order, first)))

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
                agree = main_slash(a, i) == main_slash(b, j)
            else:
                agree = a[i] == b[j] and not is_variable(Term(a[i]))
            if agree:
                pieces.append(a[i])
                i, j = i + 1, j + 1
            else:
                pair = term_at(a, i), term_at(b, j)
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
        code = unify(rest, last, goal)
        return None if code is None else TermList(code)

    def applied(self, forward: bool, backward: bool, result: Term) -> "list[TermList]":
        """Replace the last two terms by their result, under each allowed rule that unifies."""
        rest, left, right = self._code.rsplit(" ", 2)
        codes = applications(f"{rest} {result}", left, right, forward, backward, result)
        return list(map(TermList, codes))

    def concluded(self, forward: bool, backward: bool, first: int) -> "list[TermList]":
        """The same for the last application, which gives the axiom. The results are canonical."""
        rest, left, right = self._code.rsplit(" ", 2)
        codes = applications(rest, left, right, forward, backward, AXIOM)
        return [TermList(canonical(code, first)) for code in codes]
