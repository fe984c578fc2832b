"""From a lexicon to its automata (Tellier, sections 2.3 and 2.4)."""

from collections.abc import Iterable
from itertools import count

from gramarye.automata.operations import with_categories, with_entries
from gramarye.automata.recursive import Automaton, Pair
from gramarye.base.errors import InputError, quoted
from gramarye.base.files import normalised
from gramarye.grammar.category import Category, Functor, S, subcategories
from gramarye.grammar.lexicon import Lexicon, LexiconLike
from gramarye.grammar.notation import Notation, renaming


def unparse(
    lexicon: LexiconLike,
    *,
    full: bool = False,
    keep_words: bool = False,
    words: Iterable[str] | None = None,
    notation: Notation = "lambek",
    axiom: Category = S,
) -> Pair:
    r"""The pair of mutually recursive automata that is strongly equivalent to a lexicon.

    It is simplified unless ``full``; ``keep_words`` then leaves every word in both automata.
    ``words`` cuts it down to those words and the subcategories of their categories.

    >>> for transition in unparse({"John": "T", "runs": r"T\S"}).backward.transitions:
    ...     print(transition)
    T to S calling T\S
    I to T reading John
    """
    name = renaming(given := Lexicon.of(lexicon), notation)
    lexicon, axiom = Lexicon(((w, name(c)) for w, c in given), source=given.source), name(axiom)
    parts = subcategories([axiom, *(category for _, category in lexicon)])
    names = set(map(str, parts))
    final, initial = (next(n for i in count() if (n := c + "'" * i) not in names) for c in "FI")
    empty = (
        Automaton("forward", str(axiom), final, ()),
        Automaton("backward", initial, str(axiom), ()),
    )
    pair = Pair(*(with_entries(with_categories(each, parts), lexicon) for each in empty))
    if not full:
        pair = pair.simplified(keep_words=keep_words)
    return pair if words is None else _cut(pair, lexicon, words, axiom)


def _cut(pair: Pair, lexicon: Lexicon, words: Iterable[str], axiom: Category) -> Pair:
    wanted = [normalised(word) for word in (words.split() if isinstance(words, str) else words)]
    if missing := [word for word in wanted if word not in lexicon]:
        raise InputError(f"the lexicon has no word {quoted(missing[0])}", source=lexicon.source)
    own = unparse(Lexicon((w, c) for w in wanted for c in lexicon[w]), full=True, axiom=axiom)
    return Pair(
        *(
            mine.keeping(whole.transitions)
            for mine, whole in zip(own.parts, pair.parts, strict=True)
        )
    )


def unparse_single(lexicon: LexiconLike, *, full: bool = False) -> Automaton:
    """The one recursive automaton of a unidirectional lexicon."""
    lexicon = Lexicon.of(lexicon)
    slashes = {part.slash for part in lexicon.subcategories() if isinstance(part, Functor)}
    if len(slashes) > 1:
        cause = "the lexicon has both slashes, so it needs a pair of automata"
        raise InputError(cause, source=lexicon.source)
    pair = unparse(lexicon, full=True)
    single = pair.backward if "\\" in slashes else pair.forward
    return single if full else single.simplified()
