"""Derivations: the paper's syntactic analysis structures (Figure 1)."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from gramarye.base import limits
from gramarye.base.errors import width
from gramarye.grammar.category import Category, Functor
from gramarye.grammar.chart import Packed, bottom_up
from gramarye.grammar.sentence import Application, Structure, bracketed
from gramarye.render.graph import Edge, Graph, Node, Panel, Text, lines
from gramarye.render.picture import Drawable


@dataclass(frozen=True, slots=True)
class Derivation(Drawable):
    """Words, the category that each uses, and the applications, each after those below it."""

    words: tuple[str, ...]
    categories: tuple[Category, ...]
    structure: Structure

    def results(self) -> list[Category]:
        """The category that each application gives."""
        reached = list(self.categories)
        results = []
        for rule, start, split, _ in self.structure:
            head = reached[start if rule == "FA" else split]
            assert isinstance(head, Functor)
            reached[start] = head.result
            results.append(head.result)
        return results

    @property
    def meaning(self) -> str:
        """The lambda term of the sentence, with the words as constants: ``loves(Mary)(John)``.

        Each application of categories is one of terms (van Benthem 1986, "Essays in Logical
        Semantics"). A word with a bracket or a quotation mark in it is quoted.
        """
        return self._meanings()[-1]

    def _meanings(self) -> list[str]:
        """The term of each word, and then of each application."""
        reached = [_constant(word) for word in self.words]
        terms = list(reached)
        for rule, start, split, _ in self.structure:
            function, argument = (start, split) if rule == "FA" else (split, start)
            reached[start] = f"{reached[function]}({reached[argument]})"
            terms.append(reached[start])
        return terms

    def __str__(self) -> str:
        return bracketed(self.words, self.structure)

    def panel(self, title: str = "", labels: Sequence[Sequence[str]] = ()) -> Panel:
        """The tree of Figure 1, with the meaning of each phrase.

        ``labels`` replace the categories of the words, and then the categories and meanings of the
        applications.
        """
        panel = Panel(title)
        labels = labels or self._labels()
        pairs = zip(labels, self.words, strict=False)
        tops = [panel.add(Node(lines(Text(label[0]), Text(word, "word")))) for label, word in pairs]
        for step, (name, *notes) in zip(self.structure, labels[len(tops) :], strict=True):
            rule, start, split, _ = step
            texts = [Text(name), Text(rule, "call"), *(Text(note, "note") for note in notes)]
            top = panel.add(Node(lines(*texts)))
            panel.edges += (Edge(top, tops[below], kind="branch") for below in (start, split))
            tops[start] = top
        return panel

    def _labels(self) -> list[list[str]]:
        phrases = zip(self.results(), self._meanings()[len(self.words) :], strict=True)
        return [
            *([str(category)] for category in self.categories),
            *([str(category), _fitted(meaning)] for category, meaning in phrases),
        ]

    def graph(self) -> Graph:
        return Graph([self.panel()], tree=True, advice="save it as .dot")

    def proof(self) -> str:
        """The derivation as on a blackboard, with a rule under the words that it joins.

        Its last line is the meaning.
        """
        spans = [(at, at + 1, str(category)) for at, category in enumerate(self.categories)]
        steps = list(zip(self.structure, map(str, self.results()), strict=True))
        sizes = [width(word) + 2 for word in self.words]
        for start, end, text in spans + [(a.start, a.end, text) for a, text in steps]:
            sizes[end - 1] += max(0, width(text) + 2 - sum(sizes[start:end]))
        rows = [[(at, word) for at, word in enumerate(self.words)], [(s, t) for s, _, t in spans]]
        heights = [0] * len(self.words)
        for (rule, start, split, end), text in steps:
            heights[start] = height = max(heights[start], heights[split]) + 1
            rows += [[] for _ in range(2 * height + 2 - len(rows))]
            rows[2 * height].append((start, rule.rjust(sum(sizes[start:end]) - 2, "-")))
            rows[2 * height + 1].append((start, text))
        lines = []
        for row in rows:
            line = ""
            for start, text in row:
                line += " " * (sum(sizes[:start]) - width(line)) + text
            lines.append(line)
        return "\n".join([*lines, f"meaning: {self.meaning}"])


def _constant(word: str) -> str:
    return json.dumps(word, ensure_ascii=False) if re.search('[()"]', word) else word


def _fitted(term: str) -> str:
    """A term cut to the length that a picture's label may have."""
    return term if len(term) <= limits.PICTURE_TEXT else term[: limits.PICTURE_TEXT - 1] + "…"


def unpack(root: Packed, words: Sequence[str]) -> Iterator[Derivation]:
    """Each derivation in a packed chart whose leaves are labelled by their position."""
    counts: dict[Packed, int] = {}
    spans: dict[Packed, tuple[int, int]] = {}
    for node in bottom_up(root):
        if node.steps:
            counts[node] = sum(counts[left] * counts[right] for _, left, right in node.steps)
            spans[node] = spans[node.steps[0].left][0], spans[node.steps[0].right][1]
        else:
            counts[node], spans[node] = 1, (node.label, node.label + 1)
    for number in range(counts[root]):
        categories, applications = [], []
        stack = [(root, number)]
        while stack:
            node, rank = stack.pop()
            if not node.steps:
                categories.append(node.item)
            for rule, left, right in node.steps:
                if rank < (ways := counts[left] * counts[right]):
                    applications.append(Application(rule, *spans[left], spans[right][1]))
                    stack += (left, rank // counts[right]), (right, rank % counts[right])
                    break
                rank -= ways
        yield Derivation(tuple(words), tuple(categories[::-1]), tuple(applications[::-1]))
