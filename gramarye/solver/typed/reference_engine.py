"""The typed learner as section 4.2 of the paper gives it. It shares no parsing code with the rest.

The hypotheses start as the initial assignment. Each sentence is parsed under each of them with FA
and BA adapted to types, and every way to reach ``t`` leaves one hypothesis for the next sentence.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, product

from gramarye.base.budget import spend
from gramarye.base.progress import track
from gramarye.encodings.typed.equations import BACKWARD, FORWARD, Equation, Substitution, solve
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.types import TRUTH, Function, Type
from gramarye.solver.engine import check_held, most_general_of
from gramarye.solver.method import REFERENCE, remembered, used
from gramarye.solver.typed.engine import TypedEngine, subsumes

Equations = frozenset[Equation]
#: A type, its variables from left to right, and the equations that it took to get there.
Item = tuple[Type, tuple[int, ...], Equations]

_HELD = 100_000


class TypedReference(TypedEngine):
    """The paper's procedure, which holds every hypothesis at once."""

    def applications(self, functor: Item, argument: Item, slash: int) -> Iterator[Item]:
        """FA or BA, by the slash: ``x<A,B>`` with ``A'`` gives ``B`` if x = slash, A = A'."""
        (type_, variables, needed), (wanted, others, also) = functor, argument
        if (
            isinstance(type_, Function)
            and type_.argument is wanted
            and slash in self.problem.slashes
        ):
            end = 1 + len(others)
            equations = [(variables[0], slash), *zip(variables[1:end], others, strict=True)]
            if (solved := solve([*needed, *also, *equations])) is not None:
                yield type_.result, variables[end:], frozenset(solved.items())

    def parses(self, sentence: Sentence) -> list[Equations]:
        """The constraints of each way to reach ``t``, by CYK."""
        if self.problem.is_unlisted(sentence):
            return []
        size = len(sentence.words)
        chart: dict[tuple[int, int], dict[Item, None]] = {}
        words = zip(sentence.types or (), self.problem.choices(sentence), strict=True)
        for i, (type_, choices) in enumerate(words):
            chart[i, i + 1] = {(type_, tuple(terms), frozenset()): None for terms in choices}
        for i, j in (
            (i, i + width) for width in range(2, size + 1) for i in range(size - width + 1)
        ):
            cell = chart[i, j] = {}
            for k in range(i + 1, j):
                for left, right in product(chart[i, k], chart[k, j]):
                    cell.update(dict.fromkeys(self.applications(left, right, FORWARD)))
                    cell.update(dict.fromkeys(self.applications(right, left, BACKWARD)))
                    self.check(len(cell))
        axiom = self.problem.pretreatment.axiom
        return [e | {(x, axiom) for x in xs} for type_, xs, e in chart[0, size] if type_ is TRUTH]

    @remembered
    def held(self) -> list[Substitution]:
        """What is left after the last sentence."""
        used(REFERENCE)
        held: list[Substitution] = [{}]
        options = (each.alternatives() for each in self.problem.background() if not each.negated)
        sentences = map(self.parses, track(self.problem.positives, "Learning"))
        for choices in chain[Sequence[Iterable[Equation]]](options, sentences):
            following = {}
            for hypothesis, equations in product(held, choices):
                if (solved := solve([*hypothesis.items(), *equations])) is not None:
                    following[frozenset(solved.items())] = solved
                self.check(len(following) * (1 + len(hypothesis) // 100))
            held = list(following.values())
        return [hypothesis for hypothesis in held if not self.derives_negative(hypothesis)]

    def solutions(self, most_general: bool) -> Iterator[Substitution]:
        found = self.held()
        return iter(most_general_of(found, subsumes) if most_general else found)

    def solution(self) -> Substitution | None:
        # An instance of a hypothesis binds more variables than it does.
        return min(self.held(), key=lambda h: (len(h), self.left_first(h)), default=None)

    def assignments(self) -> Iterator[Substitution]:
        self.problem.slash_system()  # Refuses a problem that assignments do not describe.
        seen = set()
        variables = list(self.problem.owners)
        held = self.held()
        for hypothesis in [] if self.problem.has_named_terms else held:
            free = [variable for variable in variables if variable not in hypothesis]
            for slashes in product(self.problem.slashes, repeat=len(free)):
                values = dict(zip(free, slashes, strict=True))
                values.update({x: values.get(term, term) for x, term in hypothesis.items()})
                if (key := tuple(values[x] for x in variables)) not in seen:
                    seen.add(key)
                    self.check(len(seen))
                    if not self.derives_negative(values):
                        yield values

    def derives_negative(self, under: Substitution) -> bool:
        """Whether some parse of a negative example needs nothing more."""
        return any(all(under.get(a, a) == under.get(b, b) for a, b in e) for e in self.negatives)

    @cached_property
    def negatives(self) -> list[Equations]:
        """The parses of the negative examples, and what else must not hold."""
        parses = [each for s in self.problem.negatives for each in self.parses(s)]
        barred = (each.alternatives() for each in self.problem.background() if each.negated)
        return parses + [frozenset(equations) for some in barred for equations in some]

    def check(self, held: int) -> None:
        """Keep to the limits of time and size."""
        spend(10)
        check_held(held, "the reference engine", _HELD)
