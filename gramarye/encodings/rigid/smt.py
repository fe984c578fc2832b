"""The constraints of a plain corpus as SMT-LIB text, over either sort of categories.

Each span of a sentence has a category, and each possible application a Boolean that says that the
parse has it. On line 7, ``c7.0.2`` is the category of words 0 to 2, ``FA7.0.1.2`` joins them by
forward application, and ``u7.0.1`` says that word 0 uses its second slot.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import combinations

from gramarye.base import limits
from gramarye.base.budget import spend
from gramarye.base.errors import Unknown
from gramarye.base.progress import track
from gramarye.encodings.rigid.problem import Parse, RigidProblem
from gramarye.encodings.rigid.sorts import TESTS, Sort
from gramarye.encodings.smtlib import asserted, at_most_one, conjunction, declared, disjunction
from gramarye.grammar.chart import Packed, bottom_up
from gramarye.grammar.lexicon import Lexicon, forest
from gramarye.grammar.sentence import Application, Rule, Sentence
from gramarye.grammar.terms import AXIOM, Term, TermList, is_functor, number_of, sides, subterms


def steps_of(sentence: Sentence, rules: Sequence[Rule]) -> list[Application]:
    """Every application that a parse of a sentence may have."""
    if sentence.structure is not None:
        return [step for step in sentence.structure if step.rule in rules]
    size = len(sentence.words)
    if len(rules) * size**3 // 6 > limits.FOREST_STEPS // 10:
        raise Unknown(f"line {sentence.line} has too many possible parses to hand to a solver")
    return [Application(rule, *at) for at in combinations(range(size + 1), 3) for rule in rules]


Span = tuple[int, int]
#: A constant for each slot.
Values = Callable[[int], str]


class Script:
    """A script that grows sentence by sentence. The one on line 7 is derived where ``s7`` holds."""

    def __init__(self, problem: RigidProblem, sort: Sort) -> None:
        self.problem = problem
        self.sort = sort
        self._start = (problem.start or TermList.of(problem.initial_terms)).terms()
        self._pending = [sort.preamble()]
        #: The constant of each term, and of each slot, that the script has so far.
        self._constants = dict(sort.constants)
        self.slots: dict[int, str] = {}
        self._steps: dict[int, list[Application]] = {}
        #: The Booleans that pick parses: each with its line, and an application or a word's slot.
        self.switches: dict[str, tuple[int, Application | tuple[int, int]]] = {}
        self._first_slots: dict[int, list[int]] = {}
        #: For each word, the formulas that say that its further slots have been used so far.
        self._used: dict[str, list[str]] = {}
        for slot in problem.given_slots():
            self.slot(slot)

    def write(self, *texts: str) -> None:
        """Append declarations or assertions."""
        self._pending += texts

    def flush(self) -> str:
        """What has been written since the last call."""
        text, self._pending = "".join(self._pending), []
        return text

    def slot(self, slot: int) -> str:
        """The constant for a slot's category."""
        if slot not in self.slots:
            term = self._start[slot]
            self.slots[slot] = self.constant(term) if term else self._declared(f"slot{slot}")
        return self.slots[slot]

    def _declared(self, name: str) -> str:
        self.write(self.sort.declare([name]))
        return name

    def constant(self, term: Term) -> str:
        """The constant for a term, which is declared with its parts when first needed."""
        for part in subterms([term]):
            if part in self._constants:
                continue
            if is_functor(part):
                name = self._constants[part] = self._declared(f"part{len(self._constants)}")
                forward, argument, result = sides(part)
                both = f"{self._constants[argument]} {self._constants[result]}"
                self.write(asserted([f"({'FA' if forward else 'BA'} {name} {both})"]))
            else:
                self._constants[part] = self._declared(f"x{number_of(part)}")
        return self._constants[term]

    def add(self, sentence: Sentence, exact: bool = False) -> None:
        """Add a positive sentence. With ``exact``, a model picks one parse and nothing more."""
        line, whole_span = sentence.line, (0, len(sentence.words))
        steps = self._steps[line] = steps_of(sentence, self.problem.rules)
        spend(20 + 5 * len(steps))
        switches = {step_name(line, step): (line, step) for step in steps}
        self.switches.update(switches)
        self._first_slots[line] = [slots[0] for slots in self.problem.choices(sentence)]
        self.write(declared([f"s{line}", *switches]))
        spans = [whole_span, *(s for _, i, k, j in steps for s in ((i, k), (k, j), (i, j)))]
        names = {(i, j): f"c{line}.{i}.{j}" for i, j in spans if j - i > 1}
        self.write(self.sort.declare(list(names.values())))
        for at, slots in enumerate(self.problem.choices(sentence)):
            names[at, at + 1] = self._word(sentence, at, slots, exact)
        reaches_axiom = f"(=> s{line} (= {names[whole_span]} {self._constants[AXIOM]}))"
        self.write(asserted([*_tree(line, whole_span, steps, names, exact), reaches_axiom]))

    def _word(self, sentence: Sentence, at: int, slots: range, exact: bool) -> str:
        """The constant for the category that a word of a sentence uses."""
        if len(slots) == 1:
            return self.slot(slots[0])
        line = sentence.line
        cell = self._declared(f"c{line}.{at}.{at + 1}")
        picks = [f"u{line}.{at}.{number}" for number in range(len(slots))]
        self.switches.update((p, (line, (at, s))) for p, s in zip(picks, slots, strict=True))
        self.write(declared(picks))
        pairs = zip(picks, map(self.slot, slots), strict=True)
        formulas = [f"(=> {pick} (= {cell} {slot}))" for pick, slot in pairs]
        formulas.append(f"(=> s{line} {disjunction(picks)})")
        if exact:
            formulas += at_most_one(picks), *self._in_order(sentence.words[at], picks[1:])
        self.write(asserted(formulas))
        return cell

    def _in_order(self, word: str, picks: list[str]) -> list[str]:
        """A word's further slots are alike, so each waits until the one before it is used."""
        if word in self.problem.initial.known:
            return []
        used = self._used.setdefault(word, ["false"] * len(picks))
        formulas = [f"(=> {pick} {before})" for pick, before in zip(picks[1:], used, strict=False)]
        self.write(declared(f"{pick}.yet" for pick in picks))
        formulas += [
            f"(= {pick}.yet (or {pick} {old}))" for pick, old in zip(picks, used, strict=True)
        ]
        self._used[word] = [f"{pick}.yet" for pick in picks]
        return formulas

    def parse(self, sentence: Sentence, model: Mapping[str, str]) -> Parse:
        """The parse that a model picks."""
        line = sentence.line
        picked = {
            (s.start, s.end): s
            for s in self._steps[line]
            if model.get(step_name(line, s)) == "true"
        }
        spans, structure = [(0, len(sentence.words))], []
        for span in spans:
            if step := picked.get(span):
                structure.append(step)
                spans += (step.start, step.split), (step.split, step.end)
        slots = []
        for at, own in enumerate(self.problem.choices(sentence)):
            chosen = [s for n, s in enumerate(own) if model.get(f"u{line}.{at}.{n}") == "true"]
            slots.append(chosen[0] if chosen else own[0])
        return Parse(tuple(slots), tuple(structure[::-1]))

    def parses(self, switches: Iterable[str]) -> list[Parse]:
        """The parse of each sentence of an exact script, given the switches that are true."""
        slots = {line: list(first) for line, first in self._first_slots.items()}
        steps: dict[int, list[Application]] = {line: [] for line in slots}
        for line, choice in map(self.switches.__getitem__, switches):
            if isinstance(choice, Application):
                steps[line].append(choice)
            else:
                slots[line][choice[0]] = choice[1]
        return [
            Parse(tuple(slots[line]), tuple(sorted(own, key=lambda step: step.end - step.start)))
            for line, own in steps.items()
        ]

    def holds(self, parse: Parse, values: Values | None = None) -> str:
        """The formula that says that the slots' categories, or these values, have a parse."""
        reached = list(map(values or self.slot, parse.slots))
        conditions = []
        for rule, start, split, _ in parse.structure:
            forward = rule == "FA"
            left, right = reached[start], reached[split]
            head, argument = (left, right) if forward else (right, left)
            conditions.append(f"({TESTS[forward]} {head})")
            conditions.append(f"(= {self.sort.side(forward, 'argument', head)} {argument})")
            reached[start] = self.sort.side(forward, "result", head)
        return conjunction([*conditions, f"(= {reached[0]} {self._constants[AXIOM]})"])

    def derived(self, sentence: Sentence, lexicon: Lexicon) -> str:
        """The formula that says that the parse picked is a derivation by a rigid lexicon."""
        root = forest(sentence, [lexicon[word] for word in sentence.words])
        assert root is not None
        spans: dict[Packed, tuple[int, int]] = {}
        names: dict[Packed, list[str]] = {}
        lets: list[str] = []
        for node in bottom_up(root):
            ways = []
            spans[node], names[node] = (node.label, (node.label or 0) + 1), []
            for rule, left, right in node.steps:
                step = Application(rule, *spans[left], spans[right][1])
                spans[node], names[node] = (step.start, step.end), [f"n{len(lets)}"]
                ways.append(
                    conjunction([step_name(sentence.line, step), *names[left], *names[right]])
                )
            if ways:
                lets.append(f"(let (({names[node][0]} {disjunction(ways)})) ")
        return "".join(lets) + conjunction(names[root]) + ")" * len(lets)

    def matches(self, pattern: TermList, values: Values | None = None) -> str:
        """The formula that says that the slots' categories, or these values, match a pattern."""
        values = values or self.slot
        seen = dict(self.sort.constants)
        conditions = []
        agenda = [(term, values(slot)) for slot, term in pattern.constrained().items()]
        for term, value_ in agenda:
            spend(5)
            if term in seen:
                conditions.append(f"(= {value_} {seen[term]})")
            elif is_functor(term):
                forward, argument, result = sides(term)
                conditions.append(f"({TESTS[forward]} {value_})")
                agenda.append((argument, self.sort.side(forward, "argument", value_)))
                agenda.append((result, self.sort.side(forward, "result", value_)))
            seen.setdefault(term, value_)
        return conjunction(conditions)


def _tree(
    line: int, whole_span: Span, steps: list[Application], names: dict[Span, str], exact: bool
) -> list[str]:
    """The formulas that make the chosen applications a derivation: a used span is also built."""
    formulas = []
    building: dict[Span, list[str]] = {span: [] for span in names if span[1] - span[0] > 1}
    using: dict[Span, list[str]] = {span: [] for span in names}
    using[whole_span].append(f"s{line}")
    for step in steps:
        rule, i, k, j = step
        name = step_name(line, step)
        head, argument = ((i, k), (k, j)) if rule == "FA" else ((k, j), (i, k))
        formulas.append(f"(=> {name} ({rule} {names[head]} {names[argument]} {names[i, j]}))")
        building[i, j].append(name)
        using[i, k].append(name)
        using[k, j].append(name)
    for span, ways in building.items():
        formulas.append(f"(= {disjunction(using[span])} {disjunction(ways)})")
        if exact:
            formulas.append(at_most_one(ways))
    return formulas


def step_name(line: int, step: Application) -> str:
    """The Boolean that says that a sentence's parse has an application."""
    return f"{step.rule}{line}.{step.start}.{step.split}.{step.end}"


def count_applications(problem: RigidProblem) -> int:
    """Roughly how many applications a script of the whole corpus has: the size of a problem."""
    sizes = (len(s.words) for s in problem.positives)
    return sum(sizes) if problem.corpus.kind == "structures" else sum(n**3 // 3 for n in sizes)


def whole_corpus(problem: RigidProblem, sort: Sort, exact: bool) -> Script:
    """The script that asserts every positive example."""
    if count_applications(problem) > limits.FOREST_STEPS // 4:
        raise Unknown("the corpus has too many possible parses to hand them all to a solver")
    script = Script(problem, sort)
    for sentence in track(problem.positives, "Encoding"):
        script.add(sentence, exact)
    script.write(asserted(f"s{sentence.line}" for sentence in problem.positives))
    return script
