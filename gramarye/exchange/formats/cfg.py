"""Context-free grammars in NLTK's notation: ``S -> NP VP | 'word'``."""

import re
from typing import Any

from gramarye.base.errors import InputError, quoted
from gramarye.base.files import clean_text
from gramarye.exchange.context_free.lexicalisation import lexicalise
from gramarye.exchange.context_free.rules import Production, Terminal, nullable
from gramarye.exchange.formats.kinds import Document, GrammarFormat
from gramarye.exchange.names import distinct_names, percent_encoded
from gramarye.grammar.category import Category, Functor, S, spines
from gramarye.grammar.lexicon import Lexicon
from gramarye.render.text import listed

_SIGNS = str.maketrans("()\\", "<>^")


def read(document: Document) -> Lexicon:
    """A categorial grammar with the language of a CFG."""
    lines = clean_text(document.text, document.source).split("\n")
    start, productions = _parse(lines, document.source)
    rules = [_rule(production, lines, document.source) for production in productions]
    children = {child for rule in rules for child in rule.body if isinstance(child, str)}
    if bare := sorted(children - {rule.left for rule in rules}):
        document.notes.append(f"no rule rewrites {listed(bare, 'or', most=5)}; a word needs quotes")
    if any(production.prob() for production in productions):
        document.notes.append("left out the probabilities")
    if start in nullable(rules):
        document.notes.append("left out the empty sentence, which no categorial grammar derives")
    try:
        return lexicalise(start, rules)
    except InputError as error:
        raise InputError(error.cause, source=document.source) from None


def _parse(lines: list[str], source: str) -> tuple[str, list[Any]]:
    """The start symbol, and NLTK's productions."""
    from nltk.grammar import read_grammar, standard_nonterm_parser

    try:
        start, productions = read_grammar(lines, standard_nonterm_parser, probabilistic=True)
    except ValueError as error:
        place = re.match(r"Unable to parse line (\d+)", str(error))
        fault = str(error).split("\n")[-1][:200].rstrip("!")
        cause = f"{fault}; a rule is written S -> NP VP | 'word'"
        raise InputError(cause, source=source, line=int(place[1]) if place else None) from None
    return str(start), productions


def _rule(production: Any, lines: list[str], source: str) -> Production:
    """One of NLTK's productions, in which a word is a string and '' is no word at all."""
    body: list[str | Terminal] = []
    for child in production.rhs():
        if not isinstance(child, str):
            body.append(str(child))
        elif child.split() == [child]:
            body.append(Terminal(child))
        elif child:
            spelt = re.compile(f"^[^#]*['\"]{re.escape(child)}['\"]")
            places = (number for number, line in enumerate(lines, 1) if spelt.match(line))
            cause = f"{quoted(child)} is not a single word; quote each word apart"
            raise InputError(cause, source=source, line=next(places, None))
    return Production(str(production.lhs()), tuple(body))


def write(lexicon: Lexicon, notes: list[str]) -> str:
    r"""The CFG with the same derivations. Names have ``^`` for ``\`` and ``<>`` for brackets."""
    names = distinct_names(lexicon.subcategories(), _nonterminal)
    unquotable = [word for word in lexicon.words if "'" in word and '"' in word]
    spelling = percent_encoded(unquotable, '"')
    if spelling:
        written = listed(spelling.values(), most=3)
        notes.append(f"NLTK cannot quote both kinds of quote; wrote {written}")
    lines = [f"%start {names[S]}"]
    for part in spines(category for _, category in lexicon):
        if isinstance(part, Functor):
            left, right = (part, part.argument) if part.slash == "/" else (part.argument, part)
            lines.append(f"{names[part.result]} -> {names[left]} {names[right]}")
    for word, category in lexicon:
        mark = '"' if "'" in word else "'"
        lines.append(f"{names[category]} -> {mark}{spelling.get(word, word)}{mark}")
    return "\n".join(lines) + "\n"


def _nonterminal(category: Category) -> str:
    name = re.sub(r"[^\w/^<>-]", "_", str(category).translate(_SIGNS))
    return name if re.match(r"\w", name) else f"_{name}"


FORMAT = GrammarFormat("a context-free grammar in NLTK's notation", read, write)
