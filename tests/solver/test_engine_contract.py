"""The contract of :class:`Engine`, for every engine in the registry."""

from itertools import permutations

import pytest

import gramarye
from gramarye.base.budget import within_budget
from gramarye.solver.registry import ENGINES
from tests.samples import typed

pytestmark = pytest.mark.parametrize(
    ("learner", "name"), [(learner, name) for learner in ENGINES for name in ENGINES[learner]]
)
FITTING = ["John runs", "John often runs fast", "*runs John"]
CLASHING = ["Mary loves John", "John runs", "runs John"]

QUESTIONS = {
    "is_consistent": lambda engine: engine.is_consistent(),
    "hypotheses": lambda engine: sorted(map(str, engine.hypotheses(False))),
    "count": lambda engine: engine.count(True),
    "conflict": lambda engine: engine.conflict(),
    "drop": lambda engine: len(engine.drop()),
}


def engine_of(learner, name, sentences):
    if learner == "completion":
        known = {"John": "NP", "runs": r"NP\S", "often": r"(NP\S)/(NP\S)"}
        return gramarye.learn(sentences, known=known, engine=name).engine
    return gramarye.learn(typed(*sentences), class_=learner, engine=name).engine


@pytest.mark.parametrize("corpus", [FITTING, CLASHING])
def test_questions_may_come_in_any_order(learner, name, corpus):
    right = {key: ask(engine_of(learner, "reference", corpus)) for key, ask in QUESTIONS.items()}
    for order in permutations(QUESTIONS, 2):
        engine = engine_of(learner, name, corpus)
        assert [QUESTIONS[key](engine) for key in order] == [right[key] for key in order]


@pytest.mark.parametrize("corpus", [FITTING, CLASHING])
@pytest.mark.parametrize("question", QUESTIONS)
def test_a_question_that_was_cut_short_can_be_asked_again(learner, name, corpus, question):
    ask, engine = QUESTIONS[question], engine_of(learner, name, corpus)
    steps = 1
    while (answer := within_budget(steps, lambda: ask(engine))) is None:
        steps += 1 + steps // 2
    assert steps > 1 and answer == ask(engine_of(learner, "reference", corpus))


def test_the_hypothesis_is_one_of_those_listed(learner, name):
    engine = engine_of(learner, name, FITTING)
    if learner == "completion":  # Its hypothesis is an instance, with known categories.
        assert all(
            engine.hypothesis().lexicon.accepts(s.lstrip("*")) != ("*" in s) for s in FITTING
        )
    else:
        assert engine.hypothesis() in list(engine.hypotheses(False))
    assert engine_of(learner, name, CLASHING).hypothesis() is None


def test_an_engine_on_fewer_sentences_is_of_the_same_kind(learner, name):
    engine = engine_of(learner, name, CLASHING)
    fewer = engine.only([1, 2])
    assert type(fewer) is type(engine) and fewer.is_consistent() and not engine.is_consistent()
