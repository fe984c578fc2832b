"""Automata as neutral pictures."""

from collections.abc import Collection, Sequence

from gramarye.automata.transitions import Table
from gramarye.render.graph import Edge, Graph, Node, Panel, Text, lines

TITLES = {"forward": "Forward automaton (FA)", "backward": "Backward automaton (BA)"}


def graph_of(tables: Sequence[Table], changed: Collection[str] = ()) -> Graph:
    """One panel for each automaton. Words are bold on solid arrows, calls italic on dashed ones."""
    advice = "choose some words with --words, or save it as .dot or .json"
    return Graph([_panel(table, changed) for table in tables], advice=advice)


def _panel(table: Table, changed: Collection[str]) -> Panel:
    panel = Panel(TITLES[table.kind])
    start = panel.add(Node((), "dot"))
    places = {
        state: panel.add(
            Node(lines(Text(state)), "final" if state == table.final else "state", state in changed)
        )
        for state in table.states
    }
    labels: dict[tuple[str, str, bool], list[Text]] = {}
    for source, target, word, call in table.transitions:
        text = Text(word or "", "word") if call is None else Text(call, "call")
        labels.setdefault((source, target, call is None), []).append(text)
    panel.edges.append(Edge(start, places[table.initial]))
    for (source, target, reads), texts in labels.items():
        panel.edges.append(
            Edge(places[source], places[target], lines(*texts), "arrow" if reads else "call")
        )
    return panel
