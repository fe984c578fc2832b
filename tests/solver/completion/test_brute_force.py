"""The completion of a lexicon against brute force."""

from dataclasses import replace
from itertools import combinations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gramarye
from gramarye.solver.completion.answers import Refuted
from gramarye.solver.completion.completion import complete
from tests.oracles.checks import scaled, seeds
from tests.oracles.rigid_cases import cases, check_instance, crowded_cases, learn, terms
from tests.oracles.sentences import derives
from tests.oracles.terms import read_lexicon, written

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")

ground = terms(st.sampled_from(["S", "S", "A"]))
sentences = st.lists(st.text("abc", min_size=1, max_size=3), min_size=1, max_size=3, unique=True)


def spaced(positives, negatives=()):
    return [*map(" ".join, positives), *("*" + " ".join(sentence) for sentence in negatives)]


@scaled(120)
@given(cases().filter(lambda oracle: oracle.start is not None) | crowded_cases(), seeds)
def test_it_finds_a_grammar_just_where_there_is_one(oracle, seed):
    problem = learn(oracle).problem
    found = complete(problem, seed)
    if isinstance(found, Refuted):
        others = [line for line in range(1, len(oracle.corpus) + 1) if line not in found.lines]
        assert not replace(oracle, dropped=tuple(others)).hypotheses
    else:
        check_instance(problem.lexicon(found.terms), oracle)


@pytest.mark.parametrize("engine", ["auto", "z3"])
@scaled(40)
@given(
    sentences, sentences, st.lists(ground, min_size=1, max_size=4, unique=True), st.integers(1, 2)
)
def test_categories_come_from_the_list_if_they_can(engine, positives, negatives, listed, k):
    words = sorted(set("".join(positives)))
    negatives = [each for each in negatives if set(each) <= set(words)]
    sets = [some for size in range(1, k + 1) for some in combinations(listed, size)]

    def is_right(lexicon):
        return all(derives(lexicon, s) for s in positives) and not any(
            derives(lexicon, s) for s in negatives
        )

    lexicons = (dict(zip(words, own, strict=True)) for own in product(sets, repeat=len(words)))
    space = gramarye.learn(
        spaced(positives, negatives), k=k, categories=list(map(written, listed)), engine=engine
    )
    assert space.is_consistent() == any(map(is_right, lexicons))
    if space.is_consistent():
        for hypothesis in space.hypothesis(), space.best().hypothesis:
            found = read_lexicon(hypothesis.lexicon)
            assert is_right(found)
            assert all(len(own) <= k and set(own) <= set(listed) for own in found.values())
    else:
        assert space.conflict()


@pytest.mark.parametrize("engine", ["auto", "z3"])
@scaled(40)
@given(sentences, st.lists(ground, min_size=3, max_size=3), st.booleans())
def test_known_words_gain_only_what_they_need(engine, positives, categories, c_is_known):
    known = dict(zip("abc" if c_is_known else "ab", categories, strict=False))
    options = dict(known={w: written(c) for w, c in known.items()}, k="any", engine=engine)
    space = gramarye.learn(spaced(positives), extend=True, **options)
    hypothesis = space.hypothesis()
    found, gains = read_lexicon(hypothesis.lexicon), space.extended(hypothesis)
    assert all(derives(found, sentence) for sentence in positives)
    assert all(category in found[word] for word, category in known.items())
    assert len(gains) == sum(len(found[word]) - 1 for word in known)
    assert bool(gains) != gramarye.learn(spaced(positives), **options).is_consistent()
    for gain in gains:
        without = gramarye.Lexicon(entry for entry in hypothesis.lexicon if entry != gain)
        assert not all(map(without.accepts, spaced(positives)))


@scaled(40)
@given(sentences, sentences, st.lists(ground, min_size=2, max_size=2))
def test_gains_derive_no_negative_example(positives, negatives, categories):
    known = {word: written(category) for word, category in zip("ab", categories, strict=True)}
    space = gramarye.learn(spaced(positives, negatives), known=known, extend=True, timeout=30)
    if space.is_consistent():
        lexicon = space.hypothesis().lexicon
        assert all(map(lexicon.accepts, spaced(positives)))
        assert not any(map(lexicon.accepts, spaced(negatives)))
        assert len(lexicon.get("c")) <= 1
    else:
        assert not gramarye.learn(spaced(positives, negatives), known=known).is_consistent()
