"""Draw what the five figures of Tellier's paper show.

Usage: python examples/figures.py FOLDER [svg|png|pdf|dot|tex]
"""

import sys
from pathlib import Path

import gramarye
from gramarye.render.graph import Graph, Node, Panel, Text
from gramarye.render.picture import save

HERE = Path(__file__).parent
TARGET = gramarye.Lexicon.read(HERE / "paper.cg")
SENTENCES = ["John runs", "a man runs fast"]


def derivations():
    """Figure 1: the structures that the target grammar gives."""
    return Graph([next(TARGET.derivations(s)).panel(s) for s in SENTENCES], tree=True)


def target_automata():
    """Figure 2: its mutually recursive automata, with every word in both."""
    return gramarye.unparse(TARGET, keep_words=True).graph()


def typed_parse():
    """Figure 3: the parse of a typed example, with the constraints of each application."""
    space = gramarye.learn(HERE / "paper.typed")
    return space.hypothesis().typed_parse(space.corpus.sentences[1].line)


def learned_automata():
    """Figure 4: the automata learned from the two typed examples."""
    hypothesis = gramarye.learn(HERE / "paper.typed").hypothesis()
    return hypothesis.automata(notation="paper", keep_words=True).graph()


def assignments():
    """Figure 5: where the two learners start, and their target."""
    rigid = {entry.word: entry.initial for entry in gramarye.learn(SENTENCES).explain().entries}
    head = "vocabulary", "Moreau's initial assignment", "target category", "pre-treated type"
    rows = [tuple(Text(cell, "word") for cell in head)]
    for entry in gramarye.learn(HERE / "paper.typed").explain().entries:
        cells = entry.word, rigid[entry.word], str(TARGET[entry.word][0]), entry.initial
        rows.append(tuple(map(Text, cells)))
    return Graph([Panel(nodes=[Node(tuple(rows))])])


FIGURES = [derivations, target_automata, typed_parse, learned_automata, assignments]

if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    folder, extension = Path(sys.argv[1]), [*sys.argv, "svg"][2]
    folder.mkdir(parents=True, exist_ok=True)
    for number, figure in enumerate(FIGURES, 1):
        save(figure(), folder / f"figure-{number}.{extension}")
