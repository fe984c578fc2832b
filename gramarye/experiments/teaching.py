"""Teaching sets (Goldman and Kearns 1995): a small corpus from which a language is learned."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice

from gramarye.base.budget import MILLION, within_budget
from gramarye.base.deadline import time_limit
from gramarye.base.errors import Inconsistent, InputError, Unknown
from gramarye.base.progress import task, track
from gramarye.grammar.classes import check
from gramarye.grammar.corpus import Corpus
from gramarye.grammar.formats.tokens import sentence_of
from gramarye.grammar.lexicon import Lexicon, LexiconLike
from gramarye.grammar.sentence import Sentence
from gramarye.solver.learn import learn
from gramarye.solver.ranking.inclusion import LENGTH, difference

#: How many most general hypotheses are checked, beside the one that ``learn`` gives.
_RIVALS = 200
#: With more words than this, or several categories for one, rivals are too slow to come by.
_RIGID_WORDS = 8
#: The steps for seeing whether an example is needless.
_PRUNING_STEPS = 2 * MILLION


@dataclass(frozen=True, slots=True)
class Teaching:
    """A corpus from which :func:`gramarye.learn`, with this ``k``, gets the target's language.

    That holds up to ``max_length`` words. If ``unique``, it holds for every most general
    hypothesis too.
    """

    corpus: Corpus
    k: int
    max_length: int
    unique: bool


def teach(
    lexicon: LexiconLike,
    *,
    typed: bool = False,
    max_length: int = LENGTH,
    timeout: float | None = None,
) -> Teaching:
    r"""Give the learner a shortest sentence that it gets wrong, until there is none.

    A negative example is given only to a hypothesis that lacks no positive one. Then each example
    that the others make needless is taken out, the negative ones first.

    >>> print(teach({"a": "S", "b": r"S\S"}).corpus)
    a
    a b
    """
    with time_limit(timeout):
        target = Lexicon.of(lexicon)
        teacher = _Teacher(target, typed, max_length)
        first = difference(teacher.language, Lexicon([]), max_length)
        if first is None:
            raise InputError(
                f"it derives no sentence of up to {max_length} words", source=target.source
            )
        examples = [sentence_of(first, typed)]
        with task("Teaching") as progress:
            while lesson := teacher.lesson(examples):
                examples.append(lesson)
                progress.done += 1
        unique = teacher.unique
        order = sorted(examples, key=lambda each: (not each.negative, -len(each.words)))
        with suppress(Unknown):  # At the time limit, what has been pruned so far still teaches.
            for example in track(order, "Pruning"):
                fewer = [each for each in examples if each is not example]
                words = {label for each in fewer if not each.negative for label in each.labels}
                if words.issuperset(example.labels) and teacher.suffice(fewer, unique):
                    examples, unique = fewer, teacher.unique
    return Teaching(teacher.corpus(examples), teacher.k, max_length, unique)


class _Teacher:
    """Knows the target, and finds the examples that a learner's hypotheses get wrong."""

    def __init__(self, target: Lexicon, typed: bool, max_length: int) -> None:
        self.typed = typed
        self.max_length = max_length
        self.language = target.with_types() if typed else target
        self.k = check(self.language).k
        self.rivals = _RIVALS if typed or (self.k == 1 and len(target) <= _RIGID_WORDS) else 0
        self.unique = False
        # Corpora that differ by one example share most of their hypotheses.
        self.mistake = lru_cache(4 * _RIVALS)(self._mistake)

    def corpus(self, examples: list[Sentence]) -> Corpus:
        ordered = sorted(examples, key=lambda each: (each.negative, len(each.words)))
        return Corpus.of(ordered, input="typed" if self.typed else "plain")

    def _mistake(self, language: Lexicon) -> Sentence | None:
        pair = self.language, language
        for negative, (one, other) in (False, pair), (True, pair[::-1]):
            if words := difference(one, other, self.max_length):
                return sentence_of(words, self.typed, negative)
        return None

    def lesson(self, examples: list[Sentence]) -> Sentence | None:
        """An example that some hypothesis for these gets wrong."""
        space = learn(self.corpus(examples), k=self.k)
        if not space.is_consistent():
            raise Inconsistent(
                "no corpus teaches this language from types, which do not tell two of its basic "
                "categories apart"
            )
        rivals = islice(space.hypotheses(most_general=True), self.rivals)
        checked = 0
        for hypothesis in chain([space.hypothesis()], rivals):
            checked += 1
            if example := self.mistake(hypothesis.language):
                return example
        self.unique = checked <= self.rivals
        return None

    def suffice(self, examples: list[Sentence], unique: bool) -> bool:
        """Whether it is soon seen that these teach the language, and every rival if ``unique``."""
        teaches = within_budget(_PRUNING_STEPS, lambda: self.lesson(examples) is None)
        return bool(teaches) and (self.unique or not unique)
