"""The page of a trace: an overview of the branching, and then a slide for each sentence."""

from collections.abc import Sequence
from dataclasses import replace

from gramarye.automata import Pair
from gramarye.experiments.trace.steps import ENTRIES, Fate, ShownHypothesis, TraceStep
from gramarye.grammar.category import Category, subcategories
from gramarye.render import page
from gramarye.render.graph import Edge, Graph, Node, Panel, Text, lines
from gramarye.render.picture import excess
from gramarye.render.text import about, counted

#: The sentences that the tree of branchings covers.
_TREE_DEPTH = 3
_COLUMNS = ("Before", "Parses", "Combinations", "Clash", "Repeat", "Excluded", "Left")
_KEY = (
    "Each hypothesis is combined with each parse of the next sentence. A combination clashes if "
    "its constraints contradict each other, repeats if it gives the same hypothesis as another, "
    "and is excluded if that derives a negative example."
)
_LEGEND = (
    "Yellow states changed in this step. Solid arrows read a word, and dashed ones call a "
    "state. Each state also calls itself on its way to F and from I, which is not drawn."
)


def trace_page(steps: Sequence[TraceStep], ending: list[str]) -> str:
    """The HTML. ``ending`` is said in the overview and after the last step."""
    slides = []
    for step in steps:
        summary = step.summary() + (ending if step is steps[-1] else [])
        slides.append(page.Slide(step.title, summary, _comparisons(step)))
    return page.slides(
        "Learning as state splits and merges", _LEGEND, _overview(steps, ending), slides
    )


def _overview(steps: Sequence[TraceStep], ending: list[str]) -> page.Overview:
    remarks = [_KEY]
    if not steps[-1].exact:
        remarks.append("From the first ≥ on, there are too many hypotheses to follow them all.")
    tree = _tree(steps[: _TREE_DEPTH + 1])
    return page.Overview(
        title="Overview of the branching",
        summary=remarks + ending,
        columns=_COLUMNS,
        rows=[_row(step) for step in steps],
        caption="How the first sentences branch, from the hypotheses that the steps show",
        graph=tree if len(tree.panels[0].nodes) > 1 and not excess(tree) else None,
    )


def _row(step: TraceStep) -> page.OverviewRow:
    def cell(number: int | None, exact: bool = True) -> str:
        if number is None:
            return "?"
        return about(number) if exact else f"≥ {about(number)}"

    excluded = cell(step.excluded, step.exact) if step.excluded else ""
    left = cell(step.hypotheses, step.exact)
    shares = {"left": step.hypotheses, "excluded": step.excluded}
    if branching := step.branching:
        cells = [
            cell(branching.before, branching.all_before),
            cell(branching.parses),
            cell(branching.combinations, branching.all_before),
            cell(branching.clashes),
            cell(branching.repeats) if branching.repeats else "",
        ]
        shares |= {"repeat": branching.repeats or 0, "clash": branching.clashes or 0}
    else:
        before = cell(step.hypotheses + step.excluded, step.exact) if step.sentence else ""
        cells = [before, "", "", "", ""]
    all_counted = step.exact and (branching is None or branching.clashes is not None)
    return page.OverviewRow([*cells, excluded, left], shares if all_counted else {})


def _tree(steps: Sequence[TraceStep]) -> Graph:
    """Below each shown hypothesis the next sentence, and below that what the two give."""
    panel = Panel()

    def add(node: Node, above: int) -> int:
        panel.edges.append(Edge(above, panel.add(node), kind="branch"))
        return len(panel.nodes) - 1

    def box(shown: ShownHypothesis) -> Node:
        return Node(lines(Text(f"H{shown.number}")), "state")

    places = {shown.number: panel.add(box(shown)) for shown in steps[0].shown}
    for step in steps[1:]:
        parents, places = places, {}
        for fate in step.fates:
            if fate.number not in parents:
                continue
            fork = add(Node(lines(*_fork(step))), parents[fate.number])
            children = [shown for shown in step.shown if shown.parent == fate.number]
            for child in children:
                places[child.number] = add(box(child), fork)
            for remark in _others(step, fate, len(children)):
                add(Node(lines(remark)), fork)
    return Graph([panel], tree=True)


def _fork(step: TraceStep) -> list[Text]:
    assert step.sentence is not None
    ways = counted(step.branching.parses, "parse") if step.branching else "negative"
    return [Text(f"line {step.sentence.line}", "word"), Text(ways, "call")]


def _others(step: TraceStep, fate: Fate, drawn: int) -> list[Text]:
    """What a sentence made of a hypothesis, beside the successors that are drawn."""
    remarks = []
    if more := fate.successors - drawn:
        bound = "" if step.exact else "≥ "
        remarks.append(Text(f"{bound}{more:,} {'more' if drawn else 'left'}"))
    if fate.clashes:
        remarks.append(Text(counted(fate.clashes, "that clashes", "that clash"), "note"))
    if not fate.successors:
        remarks.append(Text("dies", "note"))
    return remarks


def _comparisons(step: TraceStep) -> list[page.Comparison]:
    """Each hypothesis from before the step beside its successors; then those that are unchanged."""
    families: dict[int, page.Comparison] = {}
    unchanged = []
    for shown in step.shown:
        if shown.origin is None or shown.parent == shown.number:
            unchanged.append(_card(step, shown, shown.title))
            continue
        if shown.origin.number not in families:
            before = _card(step, shown.origin, f"Before: {shown.origin.title}")
            families[shown.origin.number] = page.Comparison(before, [])
        families[shown.origin.number].cards.append(_card(step, shown, shown.title))
    return [*families.values(), *([page.Comparison(None, unchanged)] if unchanged else [])]


def _card(step: TraceStep, shown: ShownHypothesis, title: str) -> page.Card:
    entries = step.entries(shown)
    graph = _graph(shown, entries) if len(entries) <= 2 * ENTRIES else None
    scope = "Lexicon" if len(entries) == len(shown.lexicon) else "This sentence's words"
    if graph is None or excess(graph):
        graph = None
        scope += ", too many to draw"
    remarks = [
        ("Constraints", shown.constraints),
        ("Splits and merges", list(map(str, shown.operations))),
        (scope, [f"{word} := {category}" for word, category in entries]),
    ]
    return page.Card(title, remarks, graph)


def _graph(shown: ShownHypothesis, entries: list[tuple[str, Category]]) -> Graph:
    """The part of the automata that these entries make, without the states' calls of themselves."""
    words = {word for word, _ in entries}
    names = set(map(str, subcategories(category for _, category in entries)))
    parts = []
    for part in shown.automata.parts:
        self_calls = set(map(part.self_call, part.states))
        kept = part.restricted_to(
            each
            for each in part.transitions
            if each.word in words or (each.call in names and each not in self_calls)
        )
        states = [state for state in part.states if state in names or state in kept.states]
        parts.append(replace(kept, states=states))
    return Pair(*parts).graph(shown.changed)
