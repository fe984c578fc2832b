"""Two SMT-LIB sorts of categories, with the same functions.

:class:`Datatypes` is complete, so it can list everything and prove that nothing exists.
:class:`Bounded` has only so many subcategories, the states of the automata, and finds far faster.
That is finite model finding, as in McCune's MACE (1994).
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from gramarye.base.errors import Unknown
from gramarye.encodings.rigid.problem import RigidProblem
from gramarye.encodings.smtlib import asserted, declared
from gramarye.grammar.terms import (
    Term,
    functor_term,
    is_functor,
    sides,
    subterms,
    variable,
    variables_in,
)

TESTS = {True: "is_over", False: "is_under"}


class Sort(ABC):
    """A sort of categories. It declares ``is_over``, ``is_under``, ``FA`` and ``BA``."""

    logic: str
    #: The constant for each term that has one.
    constants: dict[Term, str]

    @abstractmethod
    def preamble(self) -> str:
        """The declarations."""

    @abstractmethod
    def side(self, forward: bool, side: str, of: str) -> str:
        """The ``result`` or the ``argument`` of a functor."""

    def declare(self, names: Sequence[str]) -> str:
        """Constants that are categories."""
        return declared(names, "Cat")


class Datatypes(Sort):
    """Categories as terms. ``other`` gives as many further basic categories as a model needs."""

    logic = "QF_DT"

    def __init__(self, problem: RigidProblem) -> None:
        self.constants = {code: f"basic{n}" for n, code in enumerate(problem.coder.basics.values())}

    def preamble(self) -> str:
        basics = " ".join(f"({name})" for name in self.constants.values())
        return f"""(declare-datatypes ((Cat 0)) (({basics} (other (after Cat))
  (over (over_result Cat) (over_argument Cat)) (under (under_argument Cat) (under_result Cat)))))
(define-fun is_over ((c Cat)) Bool ((_ is over) c))
(define-fun is_under ((c Cat)) Bool ((_ is under) c))
(define-fun FA ((head Cat) (a Cat) (r Cat)) Bool (= head (over r a)))
(define-fun BA ((head Cat) (a Cat) (r Cat)) Bool (= head (under a r)))
"""

    def side(self, forward: bool, side: str, of: str) -> str:
        return f"({'over' if forward else 'under'}_{side} {of})"


class Bounded(Sort):
    """Categories as rows of a table: each is basic, or a functor over two earlier rows.

    The first rows are the given categories. Further basic ones serve only to keep categories
    apart, since merging them all with ``S`` loses no derivation; ``basics`` allows them.
    """

    logic = "QF_FD"

    def __init__(
        self, problem: RigidProblem, rows: int, basics: bool, limit: int | None = None
    ) -> None:
        parts = subterms(problem.start or ())
        self.rules = problem.rules
        self.given = given = [part for part in parts if not variables_in(part)]
        limit = limit or problem.setting.max_categories
        self.size = size = min(len(given) + rows, limit or len(given) + rows)
        if size < len(given):
            raise Unknown(f"the known categories alone have over {limit} subcategories")
        self.basics = basics
        self.bits = max(1, (size - 1).bit_length())
        self.constants = {term: self.row(number) for number, term in enumerate(given)}

    def row(self, number: int) -> str:
        """A row's constant."""
        return f"#b{number:0{self.bits}b}"

    def declare(self, names: Sequence[str]) -> str:
        last = self.row(self.size - 1)
        return declared(names, f"(_ BitVec {self.bits})") + asserted(
            f"(bvule {n} {last})" for n in names
        )

    def preamble(self) -> str:
        rows = range(self.size)
        sort = f"(_ BitVec {self.bits})"
        script = declared(f"{test}{row}" for test in TESTS.values() for row in rows)
        script += self.declare([f"{side}{row}" for side in ("result", "argument") for row in rows])
        for name, gives in zip(
            ("is_over", "is_under", "result", "argument"), ("Bool", "Bool", sort, sort), strict=True
        ):
            cases = "".join(f"(ite (= c {self.row(row)}) {name}{row} " for row in rows[1:])
            script += (
                f"(define-fun {name} ((c {sort})) {gives} {cases}{name}0{')' * (self.size - 1)})\n"
            )
        for rule, test in ("FA", "is_over"), ("BA", "is_under"):
            body = f"(and ({test} head) (= (argument head) a) (= (result head) r))"
            script += f"(define-fun {rule} ((head {sort}) (a {sort}) (r {sort})) Bool {body})\n"
        return script + asserted(self._table())

    def side(self, forward: bool, side: str, of: str) -> str:
        return f"({side} {of})"

    def _table(self) -> Iterator[str]:
        """The formulas that make the rows distinct categories, in one order for each table."""

        def has_slash(row: int) -> str:
            return f"(or is_over{row} is_under{row})"

        def key(row: int) -> str:
            r, a = f"result{row}", f"argument{row}"
            return f"(concat (ite (bvult {r} {a}) {a} {r}) {r} {a} (ite is_over{row} #b1 #b0))"

        for row, term in enumerate(self.given):
            if not is_functor(term):
                yield f"(not {has_slash(row)})"
            else:
                forward, argument, result = sides(term)
                yield f"(and {TESTS[forward]}{row} (not {TESTS[not forward]}{row}))"
                yield f"(= argument{row} {self.constants[argument]})"
                yield f"(= result{row} {self.constants[result]})"
        free = range(len(self.given), self.size)
        for row in free:
            yield f"(not (and is_over{row} is_under{row}))"
            yield from (f"(bvult {side}{row} {self.row(row)})" for side in ("result", "argument"))
            if self.rules != ("FA", "BA"):
                yield f"(not {TESTS[self.rules == ('BA',)]}{row})"
            if not self.basics:
                yield has_slash(row)
            for other, term in enumerate(self.given):
                if is_functor(term):
                    yield f"(=> {has_slash(row)} (distinct {key(row)} {key(other)}))"
        # One order for each table, which keeps rows distinct: basic ones, then by later part.
        for row, following in pairwise(free):
            later = f"(and {has_slash(following)} (bvult {key(row)} {key(following)}))"
            yield f"(=> {has_slash(row)} {later})"

    def table(self, model: Mapping[str, str], first_fresh: int) -> list[Term]:
        """The term of each row in a model. A further basic category is a fresh variable."""
        terms = list(self.given)
        for row in range(len(terms), self.size):
            forward = model.get(f"is_over{row}") == "true"
            if forward or model.get(f"is_under{row}") == "true":
                argument, result = (
                    terms[value(model, f"{s}{row}")] for s in ("argument", "result")
                )
                terms.append(functor_term(forward, argument, result))
            else:
                terms.append(variable(first_fresh + row))
        return terms


def value(model: Mapping[str, str], name: str) -> int:
    """A bit-vector's value in a model."""
    return int(model.get(name, "#b0").replace("#", "0"), 0)
