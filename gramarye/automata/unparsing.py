"""Unparsing: from a lexicon to the automata that are strongly equivalent to it.

Every subcategory is a state, every functor an application between two states, and every entry a
transition that reads a word (Tellier, sections 2.3 and 2.4).
"""

from collections.abc import Iterable

from gramarye.automata.automaton import Automaton, Pair
from gramarye.automata.operations import with_categories, with_entries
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
    given = Lexicon.of(lexicon)
    rename = renaming(given, notation)
    lexicon = Lexicon(((word, rename(category)) for word, category in given), source=given.source)
    axiom = rename(axiom)
    parts = subcategories([axiom, *(category for _, category in lexicon)])
    names = set(map(str, parts))
    blank = (
        Automaton("forward", str(axiom), _primed("F", names), ()),
        Automaton("backward", _primed("I", names), str(axiom), ()),
    )
    pair = Pair(*(with_entries(with_categories(each, parts), lexicon) for each in blank))
    if not full:
        pair = pair.simplified(keep_words=keep_words)
    return pair if words is None else _cut(pair, lexicon, words, axiom)


def _primed(name: str, taken: set[str]) -> str:
    while name in taken:
        name += "'"
    return name


def _cut(pair: Pair, lexicon: Lexicon, words: Iterable[str], axiom: Category) -> Pair:
    """The part of a lexicon's automata that the automata of some of its words have too."""
    wanted = [normalised(word) for word in (words.split() if isinstance(words, str) else words)]
    if missing := [word for word in wanted if word not in lexicon]:
        raise InputError(f"the lexicon has no word {quoted(missing[0])}", source=lexicon.source)
    own = unparse(Lexicon((w, c) for w in wanted for c in lexicon[w]), full=True, axiom=axiom)
    forward = own.forward.restricted_to(pair.forward.transitions)
    return Pair(forward, own.backward.restricted_to(pair.backward.transitions))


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
