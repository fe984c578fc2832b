"""Automata as the boxes and arrows of a ``render.graph.Graph``."""

from collections.abc import Collection, Sequence

from gramarye.automata.transitions import TransitionSystem
from gramarye.render.graph import Edge, Graph, Node, Panel, Shape, Text, lines

TITLES = {"forward": "Forward automaton (FA)", "backward": "Backward automaton (BA)"}


def graph_of(systems: Sequence[TransitionSystem], changed: Collection[str] = ()) -> Graph:
    """One panel for each automaton. Words are bold on solid arrows, calls italic on dashed ones."""
    advice = "choose some words with `words`, or save it as .dot or .json"
    return Graph([_panel(system, changed) for system in systems], advice=advice)


def _panel(system: TransitionSystem, changed: Collection[str]) -> Panel:
    panel = Panel(TITLES[system.kind])
    start = panel.add(Node((), "dot"))
    places = {}
    for state in system.states:
        shape: Shape = "final" if state == system.final else "state"
        places[state] = panel.add(Node(lines(Text(state)), shape, state in changed))
    # Transitions between the same states share an arrow: one for words and one for calls.
    labels: dict[tuple[str, str, bool], list[Text]] = {}
    for source, target, word, call in system.transitions:
        text = Text(word or "", "word") if call is None else Text(call, "call")
        labels.setdefault((source, target, call is None), []).append(text)
    panel.edges.append(Edge(start, places[system.initial]))
    for (source, target, reads), texts in labels.items():
        panel.edges.append(
            Edge(places[source], places[target], lines(*texts), "arrow" if reads else "call")
        )
    return panel
