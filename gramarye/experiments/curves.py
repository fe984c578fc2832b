"""Learning curves: what is measured as the sentences come in."""

import math
import random
import time
import warnings
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeVar

from gramarye.base.deadline import time_left, time_limit
from gramarye.base.errors import Note, Unknown
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.language import generate
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence
from gramarye.solver.inclusion import compare
from gramarye.solver.learning import learn
from gramarye.solver.space import Space
from gramarye.solver.typed_space import TypedSpace

Class = Literal["rigid", "typed"]
Order = Literal["random", "shortest", "longest", "given"]
Row = dict[str, str | int | float | bool | None]
T = TypeVar("T")

_HELD_OUT = 300


@dataclass(frozen=True)
class Run:
    """One curve, or a stretch of one. ``text`` is that of the target lexicon, or of the corpus."""

    source: str
    text: str
    is_corpus: bool
    class_: Class
    order: Order
    vocabulary: int | None
    known: int
    seed: int
    sentences: int | None
    points: int
    stretch: tuple[int, int]
    max_length: int
    rounds: int
    patience: float


def measure(run: Run) -> list[Row]:
    """A row for each point of a stretch."""
    with warnings.catch_warnings(action="ignore", category=Note):
        material = _Material(run)
        rows = []
        space, done = None, 0
        for size in points(len(material.train), run.points)[slice(*run.stretch)]:
            start = time.perf_counter()
            more = material.train[done:size]
            if space is None:
                space = learn(
                    more, known=material.known, k=material.k, seed=run.seed, input=material.kind
                )
            else:
                space = space.add(more)
            done = size
            rows.append(_point(run, material, space, size, start))
        return rows


def points(total: int, wanted: int) -> list[int]:
    """So many numbers of sentences from 1 to the total, evenly spread on a logarithmic scale."""
    found = [1]
    for left in reversed(range(1, min(wanted, total))):
        found.append(max(found[-1] + 1, round(found[-1] * (total / found[-1]) ** (1 / left))))
    return [total] if wanted == 1 else found


class _Material:
    """The sentences of a run. Every class and order of one seed gets the same ones."""

    def __init__(self, run: Run) -> None:
        rng = random.Random(run.seed)
        self.kind: Literal["typed", "plain"] = "typed" if run.class_ == "typed" else "plain"
        self.target: Lexicon | None = None
        self.known: Lexicon | None = None
        self.k = 1
        train, held = self._of_corpus(run, rng) if run.is_corpus else self._of_target(run, rng)
        if run.order == "random":
            random.Random(run.seed).shuffle(train)
        elif run.order != "given":
            train.sort(key=lambda s: len(s.words), reverse=run.order == "longest")
        self.train = [self._as_input(sentence) for sentence in train]
        self.held = [self._as_input(sentence).labels for sentence in held]
        attested = {*self.held, *(sentence.labels for sentence in self.train)}
        right = self.target.accepts if self.target else attested.__contains__
        shuffled = (tuple(rng.sample(words, len(words))) for words in self.held)
        self.scrambled = [words for words in shuffled if not right(words)]

    def _as_input(self, sentence: Sentence) -> Sentence:
        return Sentence(sentence.words, sentence.types if self.kind == "typed" else None)

    def _of_corpus(self, run: Run, rng: random.Random) -> tuple[list[Sentence], list[Sentence]]:
        sentences = [sentence for sentence in Corpus.of(run.text) if not sentence.negative]
        if run.vocabulary:
            uses = Counter(word for sentence in sentences for word in sentence.words)
            words = {word for word, _ in uses.most_common(run.vocabulary)}
            sentences = [sentence for sentence in sentences if words.issuperset(sentence.words)]
        held = set(rng.sample(range(len(sentences)), min(_HELD_OUT, len(sentences) // 10)))
        train = [sentence for at, sentence in enumerate(sentences) if at not in held]
        return train[: run.sentences], [sentences[at] for at in sorted(held)]

    def _of_target(self, run: Run, rng: random.Random) -> tuple[list[Sentence], list[Sentence]]:
        whole = Lexicon.parse(run.text)
        words = set(whole.words[: run.vocabulary])
        target = Lexicon((entry for entry in whole if entry.word in words), whole.types)
        told = set(rng.sample(target.words, min(run.known, len(target.words))))
        self.known = Lexicon((e for e in target if e.word in told), target.types) if told else None
        typed = self.kind == "typed"
        self.target = target.with_types() if typed else target
        self.k = 1 if typed else max(len(target[word]) for word in target.words)
        size = run.sentences or 100
        drawn = list(
            generate(
                target,
                sample=size + _HELD_OUT,
                max_length=run.max_length,
                typed=typed,
                seed=run.seed,
            )
        )
        # A small language has nothing to spare, so all of it is tested.
        return drawn[:size], drawn[size:] or drawn


def _point(run: Run, material: _Material, space: Space, size: int, start: float) -> Row:
    def soon(question: Callable[[], T], seconds: float = run.patience) -> T | None:
        try:
            with time_limit(seconds):
                return question()
        except Unknown:
            time_left()
            return None

    row: Row = {"sentences": size, "bound_log10": _log10(bound(space))}
    consistent = soon(space.is_consistent, 30 * run.patience)
    row["status"] = {True: "found", False: "none", None: "unknown"}[consistent]
    if not consistent:
        return row | {"seconds": round(time.perf_counter() - start, 4)}
    found = space.best(rounds=run.rounds).hypothesis if run.rounds else space.hypothesis()
    language = found.language
    row["seconds"] = round(time.perf_counter() - start, 4)
    count = soon(space.size)
    row |= {
        "size_log10": _log10(count.count) if count and count.count else None,
        "size_of": count.of if count else None,
    }
    if isinstance(space, TypedSpace):
        row |= {"variables": len(space.problem.owners), "forced": soon(lambda: len(space.forced()))}
    for name, sentences, wanted in (
        ("accepted", material.held, True),
        ("rejected", material.scrambled, False),
    ):
        # A sentence with an unseen word is rejected whatever has been learned, so it shows nothing.
        fair = [words for words in sentences if all(word in language for word in words)]
        hits = sum(language.accepts(words) == wanted for words in fair)
        row[name] = round(hits / len(fair), 4) if fair else None
    if material.held:
        row["covered"] = round(
            sum(all(w in language for w in words) for words in material.held) / len(material.held),
            4,
        )
    if target := material.target:
        same = soon(lambda: compare(language, target, max_length=run.max_length), 30 * run.patience)
        row["converged"] = same.relation == "equal" if same else None
    return row


def bound(space: Space) -> int:
    """The most that a space could hold: every slash free, or every choice of parses distinct.

    A sentence of n words has Catalan(n - 1) trees, with either rule at each of n - 1 nodes.
    """
    if isinstance(space, TypedSpace):
        return 1 << len(space.problem.owners)
    lengths = Counter(len(sentence.words) for sentence in space.sentences)
    return math.prod(
        (math.comb(2 * n - 2, n - 1) // n * 2 ** (n - 1) * space.setting.k**n) ** times
        for n, times in lengths.items()
    )


def _log10(number: int) -> float:
    return round(math.log10(number), 4)
