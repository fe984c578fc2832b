"""The measurement of one learning curve, at some numbers of sentences."""

import math
import random
import time
import warnings
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from gramarye.base.budget import MILLION, spend, within_budget
from gramarye.base.errors import Note
from gramarye.encodings.rigid.parses import count_parses
from gramarye.experiments.curves.learner import NEEDED, Learner
from gramarye.grammar.classes import check
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.language import generate
from gramarye.grammar.lexicon import Lexicon
from gramarye.grammar.sentence import Sentence
from gramarye.solver.learn import learn
from gramarye.solver.ranking.inclusion import compare
from gramarye.solver.rigid.space import RigidSpace
from gramarye.solver.space import Space
from gramarye.solver.typed.space import TypedSpace

Class = Literal["rigid", "typed"]
K = int | Literal["any"]
Order = Literal["random", "shortest", "longest", "given"]
Row = dict[str, str | int | float | bool | None]

_HELD_OUT = 300
#: How many times the steps of a count go to an estimate.
_SAMPLING = 2
#: Listing takes at least about so many steps for each hypothesis and sentence.
_LISTING_STEPS = 8


@dataclass(frozen=True)
class CurveTask:
    """The work of measuring a stretch of a curve.

    ``text`` is that of the target lexicon, or of the corpus. Without ``k``, a target's own is used.
    """

    source: str
    text: str
    is_corpus: bool
    class_: Class
    k: K | None
    order: Order
    vocabulary: int | None
    known: int
    seed: int
    sentences: int | None
    points: int
    stretch: tuple[int, int]
    max_length: int
    rounds: int | None
    patience: float


def measure(run: CurveTask) -> list[Row]:
    """A row for each point of a stretch."""
    with warnings.catch_warnings(action="ignore", category=Note):
        material = _Material(run)
        rows = []
        space, done = None, 0
        # On a typed corpus, a search for the best at each point would take most of the time.
        first_will_do = run.rounds is None and run.is_corpus and run.class_ == "typed"
        learner = Learner(round(run.patience * MILLION), 0 if first_will_do else run.rounds)
        countable = True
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
            row = _point(run, material, learner, space, start)
            if row["status"] == "found" and isinstance(space, TypedSpace):
                row |= _typed_sizes(space, learner.steps, countable)
                # A corpus keeps bringing new words, so a space too large to count stays so.
                countable = not run.is_corpus or "hypotheses_log10" in row
            elif row["status"] == "found":
                row |= _plain_sizes(space, learner.steps)
            rows.append(row)
        return rows


def points(total: int, wanted: int) -> list[int]:
    """So many numbers of sentences from 1 to the total, evenly spread on a logarithmic scale."""
    found = [1]
    for left in reversed(range(1, min(wanted, total))):
        found.append(max(found[-1] + 1, round(found[-1] * (total / found[-1]) ** (1 / left))))
    return [total] if wanted == 1 else found


class _Material:
    """The sentences of a run. Every class and order of one seed gets the same ones."""

    def __init__(self, run: CurveTask) -> None:
        rng = random.Random(run.seed)
        self.kind: Literal["typed", "plain"] = "typed" if run.class_ == "typed" else "plain"
        self.target: Lexicon | None = None
        self.known: Lexicon | None = None
        self.k: K = run.k or 1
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

    def _of_corpus(
        self, run: CurveTask, rng: random.Random
    ) -> tuple[list[Sentence], list[Sentence]]:
        sentences = [sentence for sentence in Corpus.of(run.text) if not sentence.negative]
        if run.vocabulary:
            uses = Counter(word for sentence in sentences for word in sentence.words)
            words = {word for word, _ in uses.most_common(run.vocabulary)}
            sentences = [sentence for sentence in sentences if words.issuperset(sentence.words)]
        held = set(rng.sample(range(len(sentences)), min(_HELD_OUT, len(sentences) // 10)))
        train = [sentence for at, sentence in enumerate(sentences) if at not in held]
        return train[: run.sentences], [sentences[at] for at in sorted(held)]

    def _of_target(
        self, run: CurveTask, rng: random.Random
    ) -> tuple[list[Sentence], list[Sentence]]:
        whole = Lexicon.parse(run.text)
        words = set(whole.words[: run.vocabulary])
        target = Lexicon((entry for entry in whole if entry.word in words), whole.types)
        told = set(rng.sample(target.words, min(run.known, len(target.words))))
        self.known = Lexicon((e for e in target if e.word in told), target.types) if told else None
        typed = self.kind == "typed"
        self.target = target.with_types() if typed else target
        self.k = run.k or check(self.target).k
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


def _point(
    run: CurveTask, material: _Material, learner: Learner, space: Space, start: float
) -> Row:
    """How the learner does on one space. What takes more than its steps stays empty."""
    steps, target = learner.steps, material.target
    status, language, search = learner.conjecture(space)
    row: Row = {
        "k": material.k,
        "sentences": len(space.sentences),
        "status": status,
        "search": search,
        "seconds": round(time.perf_counter() - start, 4),
        "bound_log10": _log10(bound(space)),
    }
    if language is None:
        return row | {"converged": False if target and status == "none" else None}
    if target:
        same = within_budget(
            NEEDED * steps, lambda: compare(language, target, max_length=run.max_length)
        )
        row["converged"] = same.relation == "equal" if same else None
        row["missed"] = learner.has_missed(space, language, target)
    return row | _held_out(language, material)


def _typed_sizes(space: TypedSpace, steps: int, countable: bool) -> Row:
    """How many hypotheses and assignments remain, and how many slashes are forced."""
    row: Row = {"variables": len(space.problem.owners)}
    if size := within_budget(steps, space.size):
        row |= {"size_log10": _log10(size.count) if size.count else None, "size_of": size.of}
    row["forced"] = within_budget(steps, lambda: len(space.forced()))
    if countable and (count := within_budget(steps // 4, lambda: space.count(hypotheses=True))):
        row["hypotheses_log10"] = _log10(count)
    return row


def _plain_sizes(space: Space, steps: int) -> Row:
    """How many hypotheses remain: their count if that is within reach, and else an estimate."""
    if not steps:
        return {}
    rough = within_budget(NEEDED * steps, lambda: space.estimate(steps=_SAMPLING * steps))
    spend(0)  # An estimate that the time limit cut short must not be kept.
    if rough is None:
        return {}
    work = rough.low * _LISTING_STEPS * (1 + len(space.sentences))
    if (work <= steps or rough.at_least == rough.high) and (
        count := within_budget(steps, space.count)
    ):
        exact = _log10(count)
        return {"hypotheses_log10": exact, "size_log10": exact, "size_of": "hypotheses"}
    return {
        "estimate_log10": _log10(rough.estimate),
        "estimate_low_log10": _log10(rough.low),
        "estimate_high_log10": _log10(rough.high),
    }


def _held_out(language: Lexicon, material: _Material) -> Row:
    """A sentence with an unseen word is rejected whatever has been learned, so it is left out."""

    def seen(sentences: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
        return [words for words in sentences if all(word in language for word in words)]

    def share(part: int, whole: int) -> float | None:
        return round(part / whole, 4) if whole else None

    held, scrambled = seen(material.held), seen(material.scrambled)
    return {
        "covered": share(len(held), len(material.held)),
        "accepted": share(sum(map(language.accepts, held)), len(held)),
        "rejected": share(sum(not language.accepts(words) for words in scrambled), len(scrambled)),
    }


def bound(space: Space) -> int:
    """The most that a space could hold: every slash free, or every choice of parses distinct."""
    if isinstance(space, TypedSpace):
        entries = space.problem.entries
        uses = Counter(token for each in space.problem.positives for token in each.tokens)
        return 1 << sum(len(own) * min(space.setting.k, uses[t] or 1) for t, own in entries.items())
    assert isinstance(space, RigidSpace)
    return math.prod(count_parses(space.problem, each) for each in space.problem.positives)


def _log10(number: int) -> float:
    return round(math.log10(number), 4)
