"""Parsing a corpus with a lexicon, and saying why a sentence is rejected."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from gramarye.base import limits
from gramarye.base.deadline import limited
from gramarye.base.errors import InputError
from gramarye.base.progress import track
from gramarye.grammar.category import Category, Over, Under
from gramarye.grammar.corpus import Corpus, CorpusLike, Kind
from gramarye.grammar.lexicon import Lexicon, LexiconLike
from gramarye.grammar.notation import Notation, derivations
from gramarye.grammar.sentence import Sentence
from gramarye.render.graph import Graph


@dataclass(frozen=True, slots=True)
class Parsed:
    """A sentence, its number of derivations, and those of its words that the lexicon lacks."""

    sentence: Sentence
    parses: int
    unknown: tuple[str, ...]

    @property
    def line(self) -> int:
        """Where the corpus has the sentence."""
        return self.sentence.line

    @property
    def accepted(self) -> bool:
        """Whether it has a derivation."""
        return self.parses > 0


def parse(
    lexicon: LexiconLike,
    corpus: CorpusLike,
    *,
    input: Kind | None = None,
    chars: bool = False,
    fold: bool = False,
    timeout: float | None = None,
) -> Iterator[Parsed]:
    r"""Count the derivations of each sentence. Types are ignored, and a given structure is kept to.

    >>> [p.parses for p in parse({"a": "S", "l": "S/S", "r": r"S\S"}, ["l a r", "r a"])]
    [2, 0]
    """
    grammar = Lexicon.of(lexicon)
    sentences = Corpus.of(corpus, input=input, chars=chars, fold=fold)
    grammar = sentences.matching(grammar)

    def results() -> Iterator[Parsed]:
        for sentence in track(sentences.sentences, "Parsing"):
            unknown = tuple(dict.fromkeys(w for w in sentence.words if w not in grammar))
            yield Parsed(sentence, 0 if unknown else grammar.count_parses(sentence), unknown)

    return limited(results, timeout)


def from_result_first(lexicon: Lexicon) -> Lexicon:
    r"""The lexicon meant by one written with results first, where ``S\NP`` gives ``S``."""
    turned: dict[Category, Category] = {}
    for part in lexicon.subcategories():
        match part:
            case Over(result, argument):
                turned[part] = Over(turned[result], turned[argument])
            case Under(result, argument):
                turned[part] = Under(turned[argument], turned[result])
            case _:
                turned[part] = part
    return Lexicon(((word, turned[category]) for word, category in lexicon), lexicon.types)


def derivations_graph(
    lexicon: Lexicon, sentences: Iterable[Sentence], each: int = 1, notation: Notation = "lambek"
) -> Graph:
    """A picture with up to so many derivations of each sentence."""
    derive = derivations(lexicon, notation)
    trees = (
        derivation.panel(f"Line {sentence.line}")
        for sentence in sentences
        for derivation in islice(derive(sentence), each)
    )
    panels = list(islice(trees, limits.PICTURE_LABELS + 1))
    if not panels or len(panels) > limits.PICTURE_LABELS:
        size = f"over {limits.PICTURE_LABELS}" if panels else "no"
        raise InputError(f"there are {size} derivations to draw, so no picture was saved")
    if len(panels) == 1:
        panels[0].title = ""
    return Graph(panels, tree=True, advice="parse fewer sentences, or save it as .dot")
