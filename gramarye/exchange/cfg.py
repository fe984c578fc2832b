"""Context-free grammars in NLTK's notation."""

import re
from contextlib import suppress
from typing import Any

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import clean_text
from gramarye.exchange.lexicalising import Rule, Word, lexicalised
from gramarye.exchange.names import renamed, respelt
from gramarye.grammar.category import Category, Functor, S, spines
from gramarye.grammar.lexicon import Lexicon
from gramarye.render.text import listed

_SIGNS = str.maketrans("()\\", "<>^")


def _fault(productions: list[Any]) -> str | None:
    for production in productions:
        words = [part for part in production.rhs() if isinstance(part, str)]
        if not production.rhs() or "" in words:
            return (
                f"{production.lhs()} has an empty rule, and no categorial grammar derives nothing"
            )
        if spaced := next((word for word in words if word.split() != [word]), None):
            return f"{quoted(spaced)} is not a single word; quote each word apart"
    return None


def read(text: str, source: str, notes: list[str]) -> Lexicon:
    """A categorial grammar with the language of a CFG that has no empty rule."""
    from nltk.grammar import read_grammar, standard_nonterm_parser

    lines = clean_text(text, source).split("\n")
    try:
        start, productions = read_grammar(lines, standard_nonterm_parser, probabilistic=True)
    except ValueError as error:
        place, cause = (
            re.match(r"Unable to parse line (\d+)", str(error)),
            str(error).split("\n")[-1],
        )
        cause = f"{cause[:200].rstrip('!')}; a rule is written S -> NP VP | 'word'"
        raise InputError(cause, source=source, line=int(place[1]) if place else None) from None
    if fault := _fault(productions):
        for number, line in enumerate(lines, 1):
            with suppress(ValueError):
                if own := _fault(read_grammar([line], standard_nonterm_parser, True)[1]):
                    raise InputError(own, source=source, line=number)
        raise InputError(fault, source=source)
    rules: list[Rule] = [
        (str(p.lhs()), tuple(Word(s) if isinstance(s, str) else str(s) for s in p.rhs()))
        for p in productions
    ]
    heads = {head for head, _ in rules}
    if bare := sorted({s for _, body in rules for s in body if isinstance(s, str)} - heads):
        notes.append(f"no rule rewrites {listed(bare, 'or', most=5)}; a word needs quotes")
    if any(production.prob() for production in productions):
        notes.append("left out the probabilities")
    try:
        return lexicalised(str(start), rules)
    except InputError as error:
        raise InputError(error.cause, source=source) from None


def _nonterminal(category: Category) -> str:
    name = re.sub(r"[^\w/^<>-]", "_", str(category).translate(_SIGNS))
    return name if re.match(r"\w", name) else f"_{name}"


def write(lexicon: Lexicon, notes: list[str]) -> str:
    r"""The CFG with the same derivations. Names have ``^`` for ``\`` and ``<>`` for brackets."""
    names = renamed(lexicon.subcategories(), _nonterminal)
    spelling = respelt([word for word in lexicon.words if "'" in word and '"' in word], '"')
    if spelling:
        notes.append(
            f"NLTK cannot quote both kinds of quote; wrote {listed(spelling.values(), most=3)}"
        )
    lines = [f"%start {names[S]}"]
    for part in spines(category for _, category in lexicon):
        if isinstance(part, Functor):
            pair = (part, part.argument) if part.slash == "/" else (part.argument, part)
            lines.append(f"{names[part.result]} -> {names[pair[0]]} {names[pair[1]]}")
    for word, category in lexicon:
        mark = '"' if "'" in word else "'"
        lines.append(f"{names[category]} -> {mark}{spelling.get(word, word)}{mark}")
    return "\n".join(lines) + "\n"
