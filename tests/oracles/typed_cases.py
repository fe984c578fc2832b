"""Random typed corpora with options, and their spelling for ``gramarye.learn``."""

from dataclasses import replace

from hypothesis import strategies as st

import gramarye
from tests.oracles import checks
from tests.oracles.checks import directions, rarely
from tests.oracles.sentences import Example
from tests.oracles.terms import SLASHES, written
from tests.oracles.typed import BASICS, ET, TYPES, TypedOracle
from tests.oracles.typed_valued import ValuedOracle


def tokens_of(type_):
    return [token for token in TYPES if TYPES[token] == type_]


@st.composite
def phrases(draw, type_, depth):
    """Tokens whose types can reach this one."""
    arguments = [argument for argument in ("e", "t", ET) if depth and tokens_of((argument, type_))]
    choices = [(token, None) for token in tokens_of(type_)] + [(None, a) for a in arguments] * 2
    token, argument = draw(st.sampled_from(choices))
    if token:
        return token
    head, other = draw(phrases((argument, type_), depth - 1)), draw(phrases(argument, depth - 1))
    return draw(st.sampled_from([head + other, other + head]))


sentences = phrases("t", 3).filter(lambda sentence: len(sentence) <= 5)
#: Sentences with several parses, which few random ones have.
ambiguous = st.sampled_from(["jlm", "jorf", "jfrf", "sps", "sjrs", "qorf", "orfj"])


def twins(sentence):
    """Sentences with the same types as this one."""
    return st.tuples(*(st.sampled_from(tokens_of(TYPES[token])) for token in sentence)).map("".join)


def variants(sentence):
    """A sentence's twins, and its words in any order, even one that has no parse."""
    return twins(sentence) | twins(sentence) | st.permutations(sentence).map("".join)


@st.composite
def corpora(draw, most):
    """Examples in any order: up to so many positive ones, two variants, and two negative ones."""
    positives = draw(st.lists(sentences | ambiguous, min_size=1, max_size=most))
    alike = st.sampled_from(positives).flatmap(variants)
    positives = positives + draw(st.lists(alike, max_size=2))
    negatives = draw(st.lists(sentences | alike, max_size=2))
    examples = [*map(Example, positives), *(Example(sentence, True) for sentence in negatives)]
    return tuple(draw(st.permutations(list(dict.fromkeys(examples)))))


def categories(type_, slashes, names):
    """Categories of a type, over these basic ones."""
    choices = [st.just(name) for name in names if BASICS[name] == type_]
    if isinstance(type_, tuple):
        argument, result = (categories(part, slashes, names) for part in type_)
        for slash in slashes:
            sides = (result, argument) if slash == "/" else (argument, result)
            choices.append(st.tuples(sides[0], st.just(slash), sides[1]))
    return st.one_of(choices)


@st.composite
def known_words(draw, corpus, slashes):
    names = ["S", "T", *draw(st.lists(st.sampled_from(["CN", "PP", "U", "Q"]), max_size=2))]
    seen = sorted({token for example in corpus for token in example.sentence} | {"j", "n"})
    tokens = draw(st.lists(st.sampled_from(seen), min_size=1, max_size=3, unique=True))
    return tuple((token, draw(categories(TYPES[token], slashes, names))) for token in tokens)


def equations(oracle):
    """Equations between a variable and a slash or a variable, for a case that has a variable."""
    variables = st.sampled_from(oracle.variables)
    return st.tuples(variables, st.sampled_from("/\\") | variables)


@st.composite
def cases(draw, most=3):
    """An oracle with any combination of options."""
    corpus, direction = draw(corpora(most)), draw(directions)
    oracle = TypedOracle(corpus, draw(rarely(known_words(corpus, SLASHES[direction]))), direction)
    if oracle.variables and not oracle.shared_types:
        assume = draw(rarely(st.lists(equations(oracle), min_size=1, max_size=2)))
        oracle = replace(oracle, assume=tuple(assume))
    return oracle


@st.composite
def valued_cases(draw):
    """The same, where a word and type may have several categories."""
    corpus, direction = draw(corpora(2)), draw(directions)
    slashes = SLASHES[direction]
    known = draw(rarely(known_words(corpus, slashes)))
    again = [(t, categories(TYPES[t], slashes, ["S", "T"])) for t, _ in known[:1]]
    known += tuple((token, draw(options)) for token, options in again if draw(st.booleans()))
    extend = bool(known) and draw(st.booleans())
    k = draw(st.sampled_from([2, 2, 3, None, *[1] * extend]))
    oracle = ValuedOracle(corpus, known, direction, k=k, extend=extend)
    if draw(st.sampled_from([False] * 4 + [True])):
        types = [TYPES[token] for token in oracle.entries] * 3
        names = ["S", "T", *draw(st.lists(st.just("CN"), max_size=1))]
        listed = tuple((type_, draw(categories(type_, "/\\", names))) for type_ in types[1:])
        oracle = replace(oracle, listed=listed)
    if oracle.variables and not oracle.shared_types:
        assume = draw(rarely(st.lists(equations(oracle), min_size=1, max_size=2)))
        oracle = replace(oracle, assume=tuple(assume))
    return oracle


def type_text(type_):
    return type_ if isinstance(type_, str) else f"<{type_text(type_[0])},{type_text(type_[1])}>"


def example_text(example):
    tokens = (f"{token.lower()}:{type_text(TYPES[token])}" for token in example.sentence)
    return "*" * example.negative + " ".join(tokens)


def lines(positives, negatives=()):
    """The lines of a corpus of these sentences."""
    examples = [*map(Example, positives), *(Example(sentence, True) for sentence in negatives)]
    return list(map(example_text, examples))


def arguments(oracle):
    """What to give to ``gramarye.learn``."""
    known = [f"{token.lower()} := {written(category)}" for token, category in oracle.known]
    types = [f"{name} :: {type_text(BASICS[name])}" for name in oracle.basics if name != "S"]
    options = dict(
        corpus=list(map(example_text, oracle.corpus)),
        known="\n".join(known + types) if known else None,
        direction=oracle.direction,
        assume=list(map(" = ".join, oracle.assume)),
    )
    if isinstance(oracle, ValuedOracle):
        listed = oracle.listed and [written(category) for _, category in oracle.listed] + types
        options |= dict(k=oracle.k or "any", extend=oracle.extend, categories=listed)
    return options


def learn(oracle, **options):
    """gramarye's space for the oracle's corpus and options."""
    return gramarye.learn(**arguments(oracle) | options, timeout=checks.TIMEOUT)
