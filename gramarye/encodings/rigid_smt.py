"""Moreau's constraints as SMT-LIB text, over either sort of categories."""

from collections.abc import Mapping, Sequence
from itertools import combinations

from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown
from gramarye.base.progress import track
from gramarye.encodings.category_sorts import TESTS, Sort
from gramarye.encodings.rigid import Parse, RigidProblem
from gramarye.encodings.smtlib import asserted, at_most_one, conjunction, declared, disjunction
from gramarye.grammar import unify as coded
from gramarye.grammar.chart import Packed, bottom_up
from gramarye.grammar.lexicon import Lexicon, forest
from gramarye.grammar.sentence import Application, Rule, Sentence


def steps_of(sentence: Sentence, rules: Sequence[Rule]) -> list[Application]:
    """Every application that a parse of a sentence may have."""
    if sentence.structure is not None:
        return [step for step in sentence.structure if step.rule in rules]
    size = len(sentence.words)
    if len(rules) * size**3 // 6 > limits.FOREST_STEPS // 10:
        raise Unknown(f"line {sentence.line} has too many possible parses to hand to a solver")
    return [Application(rule, *at) for at in combinations(range(size + 1), 3) for rule in rules]


class Encoding:
    """A script that grows sentence by sentence. The one on line 7 is derived where ``s7`` holds."""

    def __init__(self, problem: RigidProblem, sort: Sort) -> None:
        assert problem.start is not None
        self.problem = problem
        self.sort = sort
        self.start = problem.start.split(" ")
        self.pending = [sort.preamble()]
        #: The constant of each coded category, and of each slot, that the script has so far.
        self.terms = dict(sort.constants)
        self.slots: dict[int, str] = {}
        self.steps: dict[int, list[Application]] = {}
        self.uses: dict[str, list[str]] = {}
        for slot in problem.fixed():
            self.slot(slot)

    def script(self) -> str:
        """What has been added since the last call."""
        text, self.pending = "".join(self.pending), []
        return text

    def slot(self, slot: int) -> str:
        """The constant for a slot's category."""
        if slot not in self.slots:
            term = self.start[slot]
            self.slots[slot] = self._term(term) if term else self._declared(f"slot{slot}")
        return self.slots[slot]

    def _declared(self, name: str) -> str:
        self.pending.append(self.sort.declare([name]))
        return name

    def _term(self, term: str) -> str:
        for part in coded.subterms([term]):
            if part in self.terms:
                continue
            name = f"x{coded.number_of(part)}" if len(part) == 1 else f"part{len(self.terms)}"
            self.terms[part] = self._declared(name)
            if len(part) > 1:
                forward, argument, result = coded.sides(part)
                sides = f"{self.terms[argument]} {self.terms[result]}"
                self.pending.append(asserted([f"({'FA' if forward else 'BA'} {name} {sides})"]))
        return self.terms[term]

    def add(self, sentence: Sentence, exact: bool = False) -> None:
        """Add a positive sentence. With ``exact``, a model picks one parse and nothing more."""
        time_left()
        line, size = sentence.line, len(sentence.words)
        steps = self.steps[line] = steps_of(sentence, self.problem.rules)
        spans = dict.fromkeys(
            [(0, size), *(s for _, i, k, j in steps for s in ((i, k), (k, j), (i, j)))]
        )
        names = {(i, j): f"c{line}.{i}.{j}" for i, j in spans}
        formulas, switches = [], [f"s{line}"]
        for at, choices in enumerate(self.problem.choices(sentence)):
            slots = [self.slot(slot) for slot in choices]
            if len(slots) == 1:
                names[at, at + 1] = slots[0]
                spans.pop((at, at + 1), None)
                continue
            spans[at, at + 1] = None
            cell = names[at, at + 1] = f"c{line}.{at}.{at + 1}"
            picks = [f"u{line}.{at}.{number}" for number in range(len(slots))]
            switches += picks
            formulas += [
                f"(=> {p} (= {cell} {slot}))" for p, slot in zip(picks, slots, strict=True)
            ]
            formulas.append(f"(=> s{line} {disjunction(picks)})")
            if exact:
                formulas += at_most_one(picks), *self._in_order(sentence.words[at], picks[1:])
        building: dict[tuple[int, int], list[str]] = {
            span: [] for span in names if span[1] - span[0] > 1
        }
        using: dict[tuple[int, int], list[str]] = {span: [] for span in names}
        using[0, size].append(f"s{line}")
        for step in steps:
            rule, i, k, j = step
            switches.append(name := step_name(line, step))
            head, argument = ((i, k), (k, j)) if rule == "FA" else ((k, j), (i, k))
            formulas.append(f"(=> {name} ({rule} {names[head]} {names[argument]} {names[i, j]}))")
            building[i, j].append(name)
            using[i, k].append(name)
            using[k, j].append(name)
        for span, ways in building.items():
            formulas.append(f"(= {disjunction(using[span])} {disjunction(ways)})")
            if exact:
                formulas.append(at_most_one(ways))
        formulas.append(f"(=> s{line} (= {names[0, size]} {self.terms[coded.AXIOM]}))")
        self.pending += (
            self.sort.declare([names[span] for span in spans]),
            declared(switches),
            asserted(formulas),
        )

    def _in_order(self, word: str, picks: list[str]) -> list[str]:
        """A word's further slots are alike, so each waits until the one before it is used."""
        if word in self.problem.known:
            return []
        used = self.uses.setdefault(word, ["false"] * len(picks))
        formulas = [f"(=> {pick} {before})" for pick, before in zip(picks[1:], used, strict=False)]
        self.pending.append(declared(f"{pick}.yet" for pick in picks))
        formulas += [
            f"(= {pick}.yet (or {pick} {old}))" for pick, old in zip(picks, used, strict=True)
        ]
        self.uses[word] = [f"{pick}.yet" for pick in picks]
        return formulas

    def parse(self, sentence: Sentence, model: Mapping[str, str]) -> Parse:
        """The parse that a model picks."""
        line = sentence.line
        picked = {
            (s.start, s.end): s for s in self.steps[line] if model.get(step_name(line, s)) == "true"
        }
        spans, structure = [(0, len(sentence.words))], []
        for span in spans:
            if step := picked.get(span):
                structure.append(step)
                spans += (step.start, step.split), (step.split, step.end)
        slots = []
        for at, own in enumerate(self.problem.choices(sentence)):
            slots.append(
                next(
                    (s for n, s in enumerate(own) if model.get(f"u{line}.{at}.{n}") == "true"),
                    own[0],
                )
            )
        return Parse(tuple(slots), tuple(structure[::-1]))

    def switches(self, sentence: Sentence, parse: Parse) -> list[str]:
        """The Booleans that pick a parse."""
        names = [step_name(sentence.line, step) for step in parse.structure]
        for at, (own, slot) in enumerate(
            zip(self.problem.choices(sentence), parse.slots, strict=True)
        ):
            if len(own) > 1:
                names.append(f"u{sentence.line}.{at}.{slot - own[0]}")
        return names

    def holds(self, parse: Parse) -> str:
        """The formula that says that the slots' categories have this parse."""
        reached = [self.slot(slot) for slot in parse.slots]
        conditions = []
        for rule, start, split, _ in parse.structure:
            forward = rule == "FA"
            head, argument = (reached[start], reached[split])[:: 1 if forward else -1]
            conditions.append(f"({TESTS[forward]} {head})")
            conditions.append(f"(= {self.sort.side(forward, 'argument', head)} {argument})")
            reached[start] = self.sort.side(forward, "result", head)
        return conjunction([*conditions, f"(= {reached[0]} {self.terms[coded.AXIOM]})"])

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

    def matches(self, pattern: str) -> str:
        """The formula that says that the slots' categories are an instance of a pattern."""
        seen = dict(self.sort.constants)
        conditions = []
        agenda = [(term, self.slot(slot)) for slot, term in coded.constrained(pattern).items()]
        for term, value_ in agenda:
            if term in seen:
                conditions.append(f"(= {value_} {seen[term]})")
            elif len(term) > 1:
                forward, argument, result = coded.sides(term)
                conditions.append(f"({TESTS[forward]} {value_})")
                agenda.append((argument, self.sort.side(forward, "argument", value_)))
                agenda.append((result, self.sort.side(forward, "result", value_)))
            seen.setdefault(term, value_)
        return conjunction(conditions)


def step_name(line: int, step: Application) -> str:
    """The Boolean that says that a sentence's parse has an application."""
    return f"{step.rule}{line}.{step.start}.{step.split}.{step.end}"


def size_of(problem: RigidProblem) -> int:
    """The applications that an encoding of the whole corpus has."""
    sizes = (len(s.words) for s in problem.positives)
    return sum(sizes) if problem.corpus.kind == "structures" else sum(n**3 // 3 for n in sizes)


def whole(problem: RigidProblem, sort: Sort, exact: bool) -> Encoding:
    """The encoding of every positive example."""
    if size_of(problem) > limits.FOREST_STEPS // 4:
        raise Unknown("the corpus has too many possible parses to hand them all to a solver")
    encoding = Encoding(problem, sort)
    for sentence in track(problem.positives, "Encoding"):
        encoding.add(sentence, exact)
    encoding.pending.append(asserted(f"s{sentence.line}" for sentence in problem.positives))
    return encoding
