"""The best typed lexicon: its proof, its weights, and the order of arguments."""

import random

import pytest

import gramarye
from gramarye.base.budget import OverBudget
from gramarye.encodings.typed.slots import UseProblem
from gramarye.solver.typed.auto_engine import TypedAuto
from gramarye.solver.typed.valued.fewest import EntrySolver
from tests.samples import ENGINES, EXAMPLES, typed

GERMAN = EXAMPLES / "german.typed"


def categories(hypothesis, word):
    return set(map(str, hypothesis.lexicon[word]))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("k", [1, "any"])
@pytest.mark.parametrize("best", [False, True])
def test_the_right_argument_is_taken_first(engine, k, best):
    # With the modifier, the other order would have the smaller language.
    corpus = typed("John loves Mary", "John runs", "John runs fast")
    for seed in range(3):
        found = gramarye.learn(corpus, engine=engine, k=k, best=best, seed=seed).hypothesis()
        assert categories(found, "loves") == {r"(e\S)/e"}


def test_a_larger_language_is_not_called_optimal():
    best = gramarye.learn(typed("John loves Mary", "John runs", "John runs fast")).best()
    assert (best.measure, best.optimal) == ("count", False)


def test_an_entry_is_not_added_for_the_sake_of_the_order():
    corpus = [*typed("John loves Mary"), "q:<<e,t>,t> j:e loves:<e,<e,t>>", "q:<<e,t>,t> r:<e,t>"]
    best = gramarye.learn([*corpus, "r:<e,t> j:e"], k="any").best()
    assert best.value == 0 and categories(best.hypothesis, "loves") == {r"e\(S/e)"}


def test_weights_and_shares(cli):
    found = cli("learn", GERMAN, "--k", "any", "--best", "--json").json
    assert (found["measure"], found["value"], found["optimal"]) == ("entries", 2, True)
    shares = {e["category"]: e["share"] for e in found["grammar"] if e["word"] == "sieht"}
    assert shares == pytest.approx({r"(e\S)/e": 2 / 3, "(S/e)/e": 1 / 3})


def test_a_minimum_that_is_cut_short_is_not_proved(monkeypatch):
    def give_up(solver):
        raise OverBudget("the search used up its budget of steps")

    monkeypatch.setattr(EntrySolver, "solve", give_up)
    space = gramarye.learn(GERMAN, k="any")
    best = space.best()
    assert not best.optimal and all(map(best.hypothesis.lexicon.accepts, space.sentences))


def test_known_words_gain_as_little_as_they_can():
    space = gramarye.learn(GERMAN, k=2, known="schläft := e\\S\nOtto := S\ne :: e", extend=True)
    assert [(w, str(c)) for w, c in space.extended(space.hypothesis())] == [("schläft", "S/e")]


def test_a_type_that_the_list_lacks_is_the_cause():
    space = gramarye.learn(GERMAN, k=2, categories=["e", "e\\S", "S/e"])
    assert 'no listed category has the type <e,<e,t>> of "sieht"' in space.explain().cause
    assert space.drop() == [5, 6, 7]


def test_a_trace_refuses_several_categories():
    with pytest.raises(gramarye.InputError, match="one category for each word and type"):
        gramarye.trace(GERMAN, k=2)


def scrambled_corpus(seed):
    """Sentences of a small language in which each application is now and then turned round."""
    rng = random.Random(seed)
    arguments = {"t": ["e", "<e,t>"], "<e,t>": ["e", "<e,t>"], "e": ["<e,t>"]}

    def phrase(type_, depth):
        if type_ != "t" and (not depth or type_ not in arguments or rng.random() < 0.4):
            return [f"w{rng.randrange(4)}:{type_}"]
        argument = rng.choice(arguments[type_])
        parts = phrase(f"<{argument},{type_}>", depth - 1), phrase(argument, depth - 1)
        return parts[0] + parts[1] if rng.random() < 0.75 else parts[1] + parts[0]

    return [" ".join(phrase("t", 2)) for _ in range(40)]


@pytest.mark.parametrize("seed", range(4))
def test_the_search_agrees_with_the_whole_encoding(seed):
    for k in 2, 3:
        space = gramarye.learn(scrambled_corpus(seed), k=k)
        whole = TypedAuto(UseProblem(space.problem.variables))
        assert space.is_consistent() == whole.is_consistent()


@pytest.mark.parametrize("seed", range(4))
def test_the_minimum_is_that_of_z3_on_every_sentence(seed):
    space = gramarye.learn(scrambled_corpus(seed), k="any")
    best, draft = space.best(split=False), space.engine.search().draft
    solver = EntrySolver(space.problem, 0, minimise=True)
    solver.add(dict(enumerate(draft.examples)))
    assert solver.solve()
    model = solver.nearest({})
    entries = {
        (token, tuple(map(model.get, solver.words[number][at])))
        for number, example in enumerate(draft.examples)
        for at, token in example.tokens
    }
    assert best.optimal and 0 < best.value == len(entries) - len({token for token, _ in entries})
    assert all(map(best.hypothesis.language.accepts, (s.labels for s in space.sentences)))
