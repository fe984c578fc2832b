"""The order in which a search takes sentences, so that a wrong choice fails early."""

from collections.abc import Collection, Iterator, Sequence
from heapq import heapify, heappop, heappush

from gramarye.base.budget import spend
from gramarye.grammar.sentence import Sentence

#: How many times more a sentence counts if it has a word in focus.
_FOCUS = 100


def growing_order(
    sentences: Sequence[Sentence], met: Collection[str] = (), focus: Collection[str] = ()
) -> Iterator[Sentence]:
    """Each sentence as soon as its words are met; next, the word that brings most short ones.

    Some words may count as ``met`` from the start, and those in ``focus`` are brought forward.
    """
    wanted = set(focus)
    weights = [1 if wanted.isdisjoint(sentence.words) else _FOCUS for sentence in sentences]
    missing = [set(sentence.words).difference(met) for sentence in sentences]
    uses: dict[str, list[int]] = {}
    for number, sentence in enumerate(sentences):
        for word in dict.fromkeys(sentence.words):
            if word in missing[number]:
                uses.setdefault(word, []).append(number)
    ranks = {word: rank for rank, word in enumerate(uses)}

    def worth(number: int) -> int:
        unmet, length = min(len(missing[number]), 8), len(sentences[number].words)
        share: int = (weights[number] << 60) // (30**unmet * length**3)
        return share

    def ready(numbers: Collection[int]) -> list[Sentence]:
        found = (sentences[number] for number in numbers if not missing[number])
        return sorted(found, key=lambda sentence: len(sentence.words))

    yield from ready(range(len(sentences)))
    gains = {word: sum(map(worth, numbers)) for word, numbers in uses.items()}
    # Gains only grow, so a word's latest entry in the heap comes out before its earlier ones.
    heap = [(-gain, ranks[word], word) for word, gain in gains.items()]
    heapify(heap)
    while gains:
        if gains.pop(word := heappop(heap)[2], None) is None:
            continue
        raised = set()
        for number in uses[word]:
            before = worth(number)
            missing[number].remove(word)
            more = worth(number) - before
            for other in missing[number]:
                gains[other] += more
            raised |= missing[number]
        spend(3 * len(uses[word]) + len(raised))
        for other in raised:
            heappush(heap, (-gains[other], ranks[other], other))
        yield from ready(uses[word])
