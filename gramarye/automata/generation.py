"""The strings of a state's language, by dynamic programming over their length."""

from collections.abc import Iterator, Sequence

from gramarye.automata.languages import Inclusion, Language, StateLanguages
from gramarye.base import limits
from gramarye.base.deadline import time_left
from gramarye.base.errors import Unknown

String = tuple[str, ...]
#: For one length, each language's strings, as an ordered set.
_Layer = dict[Language, dict[String, None]]


def strings(
    languages: StateLanguages, roots: Sequence[Language], max_length: int
) -> Iterator[String]:
    """The strings of the roots' languages, shortest first."""
    useful = languages.useful(roots)
    needed = {language for each in useful for language in (each.whole, *each.parts)}
    concatenations = [each for each in useful if len(each.parts) == 2]
    layers: list[_Layer] = [{language: {(): None} for language in languages.nullable}]
    held = 0
    for length in range(max_length + 1):
        if length:
            layer: _Layer = {}
            for language, made in _of_next_length(concatenations, layers):
                time_left()
                for whole in needed.intersection(languages.closure([language])):
                    layer.setdefault(whole, {}).update(dict.fromkeys(made))
                held += len(made)
                if held > limits.HELD:
                    raise Unknown(f"over {limits.HELD:,} strings would have to be held")
            layers.append(layer)
        yield from dict.fromkeys(each for root in roots for each in layers[length].get(root, ()))


def _of_next_length(
    concatenations: list[Inclusion], layers: list[_Layer]
) -> Iterator[tuple[Language, list[String]]]:
    """Strings that are a word, or two shorter strings joined, with a language that has them."""
    length = len(layers)
    for whole, (first, second), _ in concatenations:
        if length == 1:
            for kind, name in first, second:
                if kind == "word":
                    yield (kind, name), [(name,)]
        # strings(whole, length) includes strings(first, split) + strings(second, length - split)
        for split in range(1, length):
            if ends := layers[length - split].get(second):
                for start in layers[split].get(first, ()):
                    yield whole, [start + end for end in ends]
