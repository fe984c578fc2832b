from functools import cache

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from gramarye import InputError, treebank
from gramarye.treebank.kernels.arrays import SAME, WORD
from gramarye.treebank.latent.parser import Latent
from gramarye.treebank.latent.split_merge import SplitMerge
from gramarye.treebank.pcfg.lexicon import token_words
from gramarye.treebank.pmpg import copying
from gramarye.treebank.sentences import InputSentence
from gramarye.treebank.training import TrainingOptions, seeded_generator
from tests.tree_samples import TEST, TRAIN, derivations, edges_of, trained, treebanks


def rescored(parser, tree):
    sentence = InputSentence(tree.words[:4])
    tokens = parser.pcfg.grammar.lexicon.tokens(sentence)
    assume(found := parser.rescored(sentence, tokens))
    assume(len(found[0].edges) < 60)
    return sentence, tokens, found[0], found[1][0]


def plain_posteriors(forest, weight):
    found, whole = np.zeros(len(forest.edges)), 0
    for tree in derivations(forest):
        found[edges_of(tree)] += (value := weight(tree))
        whole += value
    return found / whole


@settings(max_examples=30)
@given(treebanks(), st.sampled_from([1, 2, 5]))
def test_latent_posteriors_match_a_sum_over_trees(trees, splits):
    bank, random = Latent.binarised(trees, TrainingOptions()), seeded_generator(0)
    trainer, times = SplitMerge(bank), np.ones(len(trees))
    annotation = trainer.plain(times)
    for _ in range(splits):
        annotation = trainer.improved(trainer.split(annotation, random), times, 1)
    parser = Latent(treebank.train(trees, "latent", cycles=0).pcfg, [annotation])
    sentence, tokens, forest, found = rescored(parser, trees[0])
    words = (
        annotation.affinities[trainer.classes.of(sentence, tokens)] * tokens.probability[:, None]
    )

    @cache
    def inside(tree):
        item, rule, left, _ = forest.edges[tree[0]]
        if rule == WORD:
            return words[left, : annotation.layout.states[forest.items[item, 0]]]
        *others, last = map(inside, tree[1])
        if rule == SAME:
            return last
        return annotation.layout.tensor(annotation.weights, rule) @ last @ (others or [[1]])[0]

    assert found == pytest.approx(plain_posteriors(forest, lambda t: inside(t)[0]), abs=1e-4)


def test_em_counts_match_a_plain_e_step():
    trees = treebank.read("(S (A (X a) (X b) (X a)) (B (X b))) (S (B (X a)) (A (X b)))")
    bank, times = Latent.binarised(trees, TrainingOptions()), np.array([1.0, 3.0])
    trainer = SplitMerge(bank)
    old = trainer.split(
        trainer.split(trainer.plain(times), seeded_generator(0)), seeded_generator(1)
    )

    def likelihood(weights):
        inside, total = {}, []
        for item, rule, left, right in bank.forest(0, 2).edges.tolist():
            if rule == WORD:
                inside[item] = old.affinities[trainer.classes.of_entry[left], :4]
                continue
            first, last = ([1], inside[left]) if right < 0 else (inside[left], inside[right])
            inside[item] = old.layout.tensor(weights, rule) @ last @ first
            total += [np.log(inside[item][0])] * int(bank.grammar.table.parent[rule] == 0)
        return times @ total

    counts, weights = trainer.improved(old, times, 1).counts, old.weights.astype(float)
    for at in np.flatnonzero(old.layout.real())[::7]:
        nudged = weights.copy()
        nudged[at] *= 1 + 1e-6
        assert counts[at] == pytest.approx(
            (likelihood(nudged) - likelihood(weights)) * 1e6, abs=1e-4
        )


@settings(max_examples=40)
@given(treebanks())
def test_memory_posteriors_match_a_sum_over_trees(trees):
    parser = treebank.train(trees, "pmpg", vertical=1)
    sentence, tokens, forest, found = rescored(parser, trees[0])
    table, pairs, on = parser.pcfg.table, token_words(sentence, tokens), float(copying._ON)
    stored = []
    for tree in trees:
        nodes = table.binarisation.apply(tree)
        stored += [(tree, nodes, node) for node in nodes]

    def bare(tree):
        return bare(tree[1][0]) if forest.edges[tree[0], 1] == SAME else tree

    def copied(tree, source, nodes, node):
        _, rule, left, _ = forest.edges[tree[0]]
        if rule == WORD or node.left < 0:
            return rule == WORD and node.left < 0 and pairs[left][0] == source.words[node.start]
        below = [nodes[c] for c in (node.left, node.right) if c >= 0]
        _, *symbols, via = table.rules[rule]
        if ([table.symbols[s] for s in symbols if s >= 0], via) != (
            [n.symbol for n in below],
            node.via,
        ):
            return 0
        parts = zip(map(bare, tree[1]), below, strict=True)
        return np.prod([(1 - on) * fresh(t) + on * copied(t, source, nodes, n) for t, n in parts])

    @cache
    def fresh(tree):
        item, rule, left, _ = forest.edges[(tree := bare(tree))[0]]
        if rule == WORD:
            return tokens.probability[left]
        same = [each for each in stored if each[2].symbol == table.symbols[forest.items[item, 0]]]
        by_rule = parser.pcfg.weights.probabilities()[rule] * np.prod([*map(fresh, tree[1])])
        by_memory = np.mean([copied(tree, *each) for each in same])
        return (1 - copying._PLAIN) * by_memory + copying._PLAIN * by_rule

    assert found == pytest.approx(plain_posteriors(forest, fresh), abs=1e-4)


def test_memory_and_states_learn_what_a_pcfg_cannot():
    """In the example treebank, the preposition decides where its phrase goes."""
    scores = {
        m: treebank.score(TEST, trained(m).parse_all(TEST)) for m in ("pcfg", "pmpg", "latent")
    }
    assert scores["pcfg"].f1 < min(scores["pmpg"].f1, scores["latent"].f1)


def test_inspection_shows_the_prepositions_apart(cli, tmp_path):
    trained("latent").save(tmp_path / "model")
    states = cli("treebank", "inspect", tmp_path / "model", "IN", "--json").json["states"]
    assert {state["words"][0][0] == "of" for state in states} == {True, False}
    assert sum(state["count"] for state in states) == pytest.approx(TRAIN.read_text().count("(IN"))
    assert "IN-" in cli("treebank", "inspect", tmp_path / "model", "PP").out
    with pytest.raises(InputError, match="no latent states"):
        treebank.inspect(trained("pcfg"))


@pytest.mark.parametrize("model", ["pcfg", "pmpg", "latent"])
@pytest.mark.parametrize("text", ["(X x)", "( (X x) (Y y))", "(S (S (S x)))"])
def test_the_smallest_treebanks(model, text):
    tree = treebank.tree(text)
    parser = treebank.train(text, model)
    assert parser.parse(tree.words).words == tree.words
    assert parser.parse("u v w").fallback
