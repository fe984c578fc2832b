"""Z3 on the core of a plain corpus, in one sort of categories."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gramarye.base.budget import OverBudget, spend
from gramarye.base.trampoline import Recursion, run
from gramarye.encodings.rigid.problem import Parse, RigidProblem
from gramarye.encodings.rigid.smt import Script
from gramarye.encodings.rigid.sorts import Bounded, Sort, value
from gramarye.encodings.smtlib import asserted, declared
from gramarye.grammar.category import Category, S, functor, subcategories
from gramarye.grammar.sentence import Sentence
from gramarye.grammar.terms import TermList, variable
from gramarye.solver.method import shown_to_z3
from gramarye.solver.rigid.greedy_extension import DerivationCache, GroundGrammar
from gramarye.solver.z3_session import Session

#: The most subcategories of a model in datatypes that new words may choose from.
_POOL = 96


@dataclass
class Core:
    """All that Z3 is told about a problem. It only grows."""

    #: The examples that greedy extension could not get right, by line.
    sentences: dict[int, Sentence] = field(default_factory=dict)
    #: The ways in which negative examples have been derived so far, with their lines.
    forbidden: list[tuple[int, Parse]] = field(default_factory=list)
    #: Hypotheses of which the grammar must be no instance.
    avoided: list[TermList] = field(default_factory=list)


class CoreSolver:
    """One solver, which is brought up to date with a core before each check."""

    def __init__(self, problem: RigidProblem, core: Core, sort: Sort, seed: int) -> None:
        self.problem = problem
        self.core = core
        self.sort = sort
        self._script = Script(problem, sort)
        self._session = Session(sort.logic, seed)
        #: The lines that the script has, and how many of the forbidden and the avoided.
        self._lines: set[int] = set()
        self._forbidden = self._avoided = 0

    def check(self, sentences: list[Sentence], conflicts: int) -> bool | None:
        """Whether these examples have a grammar of this sort; None after so many conflicts."""
        self._update([*self.core.sentences.values(), *sentences])
        self._session.allow_conflicts(conflicts)
        shown_to_z3(sentence.line for sentence in sentences)
        try:
            return self._session.check([f"s{sentence.line}" for sentence in sentences])
        except OverBudget:
            spend(0)
            return None

    def _update(self, sentences: list[Sentence]) -> None:
        core, script = self.core, self._script
        for sentence in sentences:
            if sentence.line in self._lines:
                continue
            if sentence.negative:
                script.write(declared([f"s{sentence.line}"]))
            else:
                script.add(sentence)
            self._lines.add(sentence.line)
        forbidden, avoided = core.forbidden[self._forbidden :], core.avoided[self._avoided :]
        formulas = [f"(not (and s{line} {script.holds(parse)}))" for line, parse in forbidden]
        formulas += [f"(not {script.matches(hypothesis)})" for hypothesis in avoided]
        self._forbidden, self._avoided = len(core.forbidden), len(core.avoided)
        self._session.add(script.flush() + asserted(formulas))

    def refuted_lines(self) -> list[int]:
        """The examples behind the last check's failure."""
        return sorted(int(switch[1:]) for switch in self._session.core())

    def grammar(self, cache: DerivationCache) -> GroundGrammar:
        """The grammar of the last model, for the words of the core."""
        problem, core, model = self.problem, self.core, self._session.model()
        if isinstance(self.sort, Bounded):
            values, pool = self._table_values(self.sort, model)
        else:
            values, pool = self._datatype_values()
        if not problem.setting.max_categories:
            pool += [functor(slash, S, S) for slash in problem.setting.slash or "/\\"]
        grammar = GroundGrammar(problem, pool, cache)
        grammar.frozen = set(problem.given_slots()).union(*(h.constrained() for h in core.avoided))
        positives = (sentence for sentence in core.sentences.values() if not sentence.negative)
        for slot in grammar.frozen.union(*(self._script.parse(s, model).slots for s in positives)):
            grammar.categories[slot] = values[self._script.slots[slot]]
        return grammar

    def _given_values(self) -> dict[str, Category]:
        return {name: self.problem.coder.category(t) for t, name in self.sort.constants.items()}

    def _table_values(
        self, sort: Bounded, model: Mapping[str, str]
    ) -> tuple[dict[str, Category], list[Category]]:
        """The category of each slot's constant, and all the categories that the model has."""
        terms = sort.table(model, self.problem.initial.first_fresh)
        table = list(map(self.problem.coder.category, terms))
        values = {name: table[value(model, name)] for name in self._script.slots.values()}
        return values | self._given_values(), table

    def _datatype_values(self) -> tuple[dict[str, Category], list[Category]]:
        """The same from terms of Z3, which share their parts and so are each read once."""
        problem, names = self.problem, sorted(set(self._script.slots.values()))
        basics = self._given_values()
        values = dict.fromkeys(names, S) | basics
        seen: dict[int, Category] = {}

        def read(term: Any) -> Recursion[Category]:
            if (key := term.get_id()) not in seen:
                spend(50)
                head = term.decl().name()
                if head in ("over", "under"):
                    left, right = (yield read(term.arg(0))), (yield read(term.arg(1)))
                    over = head == "over"
                    seen[key] = functor("/", right, left) if over else functor("\\", left, right)
                else:
                    fresh = variable(problem.initial.first_fresh + len(basics))
                    seen[key] = basics.setdefault(term.sexpr(), problem.coder.category(fresh))
            return seen[key]

        terms = self._session.terms(set(names))
        values.update({name: run(read(term)) for name, term in terms.items()})
        return values, subcategories([S, *(values[name] for name in names)])[:_POOL]
