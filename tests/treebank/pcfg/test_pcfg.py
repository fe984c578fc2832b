import math
from collections import Counter

import nltk
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gramarye import InputError, treebank
from gramarye.treebank.sentences import InputSentence
from tests.samples import INPUTS
from tests.tree_samples import DEV, TRAIN, trained, treebanks

WORDS = st.lists(st.sampled_from("pq"), min_size=1, max_size=12)


@st.composite
def grammars(draw):
    """Each word has its own tag, so that no unseen pair of word and tag adds parses."""
    trees = [
        treebank.Tree(t.words, tuple(word.upper() for word in t.words), t.brackets)
        for t in draw(treebanks())
    ]
    shape = {"vertical": draw(st.integers(1, 2)), "horizontal": draw(st.integers(0, 2))}
    pcfg = treebank.train(trees, **shape)
    pcfg.reweight({rule: draw(st.floats(0.1, 9)) for rule in pcfg.counts()})
    assume({word for tree in trees for word in tree.words} == set("pq"))
    return pcfg


@given(grammars(), WORDS)
def test_the_best_parse_is_as_probable_as_nltks(pcfg, words):
    theirs = list(nltk.ViterbiParser(pcfg.to_nltk(), max_time=None).parse(words))
    tags = [word.upper() for word in words]
    best, tree = pcfg.best(words, 1, tags), pcfg.parse(words, tags)
    assert (tree.fallback, len(best)) == (not theirs, len(theirs))
    if theirs:
        assert best[0][1] == pytest.approx(math.log(theirs[0].prob()))
        assert probability(pcfg, tree) == pytest.approx(theirs[0].prob())


def probability(pcfg, tree):
    rules = {(str(p.lhs()), *map(str, p.rhs())): p.prob() for p in pcfg.to_nltk().productions()}
    nodes = pcfg.table.binarisation.apply(tree)
    return math.prod(
        rules[(str(n.symbol), *(str(nodes[c].symbol) for c in (n.left, n.right) if c >= 0))]
        for n in nodes[len(tree.words) :]
    )


def plain_inside(grammar, words, favoured=None):
    """By fixed points over NLTK's productions. The favoured bracket weighs a little more."""
    inside = Counter()
    for size in range(1, len(words) + 1):
        for i, j in enumerate(range(size, len(words) + 1)):
            while True:
                cell = Counter()
                for rule in grammar.productions():
                    first, *rest = rule.rhs()
                    value = (
                        sum(inside[first, i, k] * inside[rest[0], k, j] for k in range(i + 1, j))
                        if rest
                        else inside[first, i, j] + ([first] == words[i:j])
                    )
                    liked = (str(rule.lhs()).partition("^")[0], i, j) == favoured
                    cell[rule.lhs(), i, j] += rule.prob() * value * (1 + 1e-6 * liked)
                if all(value == inside[key] for key, value in cell.items()):
                    break
                dict.update(inside, cell)
    return inside[grammar.start(), 0, len(words)]


@settings(max_examples=25)
@given(grammars(), WORDS.map(lambda words: words[:4]), st.data())
def test_sums_and_posteriors_match_plain_ones(pcfg, words, data):
    grammar, tags = pcfg.to_nltk(), [word.upper() for word in words]
    total = plain_inside(grammar, words)
    assert math.exp(pcfg.log_probability(words, tags)) == pytest.approx(total)
    assume(total)
    start = data.draw(st.integers(0, len(words) - 1))
    bracket = data.draw(st.sampled_from("AB")), start, data.draw(st.integers(start + 1, len(words)))
    slope = (plain_inside(grammar, words, bracket) / total - 1) * 1e6
    assert pcfg.posteriors(words, tags).get(bracket, 0) == pytest.approx(slope, abs=1e-3, rel=1e-3)


@settings(max_examples=40)
@given(grammars(), WORDS.map(lambda words: words[:5]))
def test_k_best_are_distinct_ordered_and_truly_scored(pcfg, words):
    found = pcfg.best(words, 12, [word.upper() for word in words])
    scores = [score for _, score in found]
    assert len({tree for tree, _ in found}) == len(found)
    assert scores == pytest.approx(sorted(scores, reverse=True))
    assert scores == pytest.approx([math.log(probability(pcfg, tree)) for tree, _ in found])


def test_k_best_misses_no_parse():
    pcfg = treebank.train("(S (S (S (A a)) (S (A a))) (S (A a)))", vertical=1)
    found = pcfg.best("a a a a a a", 1000)
    assert len(found) == 42
    assert sum(math.exp(s) for _, s in found) == pytest.approx(
        math.exp(pcfg.log_probability("a " * 6))
    )


def test_reweighting_changes_the_next_parse():
    pcfg = treebank.train("(S (A (X x))) (S (A (X x))) (S (B (X x)))", vertical=1)
    assert pcfg.posteriors("x")["A", 0, 1] == pytest.approx(2 / 3)
    pcfg.reweight({"S -> B": 6})
    assert str(pcfg.parse("x")) == "(S (B (X x)))"
    assert pcfg.posteriors("x")["A", 0, 1] == pytest.approx(1 / 4)
    with pytest.raises(InputError):
        pcfg.reweight({"S -> B": -1})


@pytest.mark.parametrize("model", ["pcfg", "pmpg", "latent"])
def test_a_long_sentence_does_not_underflow(model):
    words = "she saw the crate" + " at the rusty harbour of Dover" * 33 + " ."
    tags = "PRP VBD DT NN" + " IN DT JJ NN IN NNP" * 33 + " ."
    parser = treebank.train(TRAIN, model, horizontal=1)
    assert not parser.parse(words, tags.split()).fallback
    assert -math.inf < getattr(parser, "pcfg", parser).log_probability(words) < -400


@pytest.mark.parametrize("model", ["pcfg", "pmpg", "latent"])
def test_no_sentence_is_dropped(cli, tmp_path, model):
    trained(model).save(tmp_path / "model")
    result = cli("treebank", "parse", tmp_path / "model", INPUTS / "brackets.txt")
    first, empty, last = result.out.splitlines()
    assert nltk.Tree.fromstring(first).leaves()[7:] == ["Acme-LRB-r-RRB-", "crates", ":-RRB-"]
    assert (empty, nltk.Tree.fromstring(last)[0].label()) == ("", "NOPARSE")
    assert "fallback" in result.err
    records = cli("treebank", "parse", tmp_path / "model", "--json", stdin="Zyx qwv").records
    assert records == [{"sentence": 1, "tree": last, "fallback": True}]


def test_unknown_words_and_tags():
    pcfg = trained("pcfg")
    assert pcfg.parse("they hoisted the mast .").tags == ("PRP", "VBD", "DT", "NN", ".")
    tree = pcfg.parse(InputSentence(("we", "saw", "Dover", "."), ("PRON", "VBD", "NNP", ".")))
    assert (tree.tags[0], tree.fallback) == ("PRON", False)


def test_retagging(cli, tmp_path):
    trained("pcfg").save(tmp_path / "model")
    arguments = "treebank", "parse", tmp_path / "model", "--input", "tagged"
    given, chosen = (cli(*arguments, *more, stdin="we/NNP").out for more in ([], ["--retag"]))
    assert "(NNP we)" in given and "(PRP we)" in chosen


def test_jobs_do_not_change_the_output():
    assert list(trained("pmpg").parse_all(DEV, jobs=3)) == list(trained("pmpg").parse_all(DEV))


@pytest.mark.parametrize("model, words", [("pcfg", 10_000), ("pmpg", 50_000)])
def test_a_small_treebank_gets_coarser_labels_by_default(model, words):
    tree = treebank.read("(S (NP (D the) (N rain)) (VP (V wets) (NP (N us))) (P .))")
    unseen = {"words": "us wets the rain .", "tags": ["N", "V", "D", "N", "P"]}
    assert not treebank.train(tree * (words // 5 - 1), model).parse(**unseen).fallback
    assert treebank.train(tree * (words // 5), model).parse(**unseen).fallback
    assert treebank.train(tree, model, vertical=2).parse(**unseen).fallback
