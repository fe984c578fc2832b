"""Automata against the chart, and the paper's operations against substitution."""

import json
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gramarye
from gramarye import Basic, Category, InputError, Lexicon
from gramarye.automata import Automaton, Pair, Transition, read, unparse, unparse_single
from gramarye.grammar.category import Functor
from tests.oracles import typed_cases as typed_oracle
from tests.samples import BOTH, INPUTS, PAPER, categories, lexicons, typed

pytestmark = pytest.mark.filterwarnings("ignore::gramarye.Note")


def strings(words, longest):
    return [s for n in range(1, longest + 1) for s in product(words, repeat=n)]


def test_the_papers_automata():
    pair = unparse(PAPER, full=True)
    names = [str(category) for category in PAPER.subcategories()]
    assert set(pair.forward.states) == {*names, "F"} and set(pair.backward.states) == {*names, "I"}
    assert set(pair.forward.transitions) == {
        *(Transition(name, "F", call=name) for name in names),
        *(Transition(str(category), "F", word) for word, category in PAPER),
        Transition("S", r"T\S", call=r"S/(T\S)"),
        Transition(r"S/(T\S)", "CN", call=r"(S/(T\S))/CN"),
    }
    assert set(pair.backward.transitions) == {
        *(Transition("I", name, call=name) for name in names),
        *(Transition("I", str(category), word) for word, category in PAPER),
        Transition("T", "S", call=r"T\S"),
        Transition(r"T\S", r"T\S", call=r"(T\S)\(T\S)"),
    }
    assert [(len(part.states), len(part.transitions)) for part in pair.parts] == [(8, 14)] * 2
    assert len(list(pair.generate(6))) == 9
    assert list(pair.generate(2, r"T\S")) == [("runs",), ("runs", "fast")]
    for part in unparse(PAPER, keep_words=True).parts:
        assert {transition.word for transition in part.transitions} >= set(PAPER.words)


@settings(max_examples=120)
@given(lexicons("ab"), st.sampled_from([{"full": True}, {}, {"keep_words": True}]))
def test_strong_equivalence(lexicon, options):
    networks = [unparse(lexicon, **options)]
    if gramarye.check(lexicon).unidirectional:
        networks.append(unparse_single(lexicon, full="full" in options))
    language = [words for words in strings("ab", 5) if lexicon.accepts(words)]
    for network in networks:
        assert sorted(network.generate(5)) == sorted(language)
        back = network.lexicon()
        for words in strings("ab", 5):
            expected = {
                (tuple(map(str, d.categories)), d.structure) for d in lexicon.derivations(words)
            }
            assert {(run.states, run.structure) for run in network.structures(words)} == expected
            assert network.accepts(words) == back.accepts(words) == bool(expected)
        assert set(back) <= set(lexicon)
    assert not options or networks[0].lexicon() == lexicon


names = st.sampled_from("pqr")
labels = st.tuples(st.sampled_from("ab"), st.none()) | st.tuples(st.none(), names)


def tables(kind, rest):
    ends = st.sampled_from(["p", "q", "r", rest])
    steps = st.lists(
        st.builds(lambda a, b, c: Transition(a, b, *c), ends, ends, labels), max_size=6
    )
    poles = ("p", rest) if kind == "forward" else (rest, "p")
    return steps.map(lambda transitions: Automaton(kind, *poles, transitions, "pqr"))


def by_definition(pair, longest):
    """Definition 4, by iterating its inclusions until nothing changes."""
    forward = {state: set() for state in "pqr"} | {"F": {()}}
    backward = {state: set() for state in "pqr"} | {"I": {()}}
    while True:
        before = [len(each) for each in (*forward.values(), *backward.values())]
        for part in pair.parts:
            for source, target, word, call in part.transitions:
                label = {(word,)} if word else forward[call] | backward[call]
                if part.kind == "forward":
                    into, pairs = forward[source], product(label, forward[target])
                else:
                    into, pairs = backward[target], product(backward[source], label)
                into |= {a + b for a, b in pairs if len(a + b) <= longest}
        if before == [len(each) for each in (*forward.values(), *backward.values())]:
            return {state: forward[state] | backward[state] for state in "pqr"}


@settings(max_examples=200)
@given(st.builds(Pair, tables("forward", "F"), tables("backward", "I")))
def test_any_automata_keep_to_the_definition(pair):
    expected = by_definition(pair, 4)
    for state in "pqr":
        assert set(pair.generate(4, state)) == expected[state]
        for words in [(), *strings("ab", 4)]:
            accepted = words in expected[state]
            assert pair.accepts(words, state) == bool(pair.structures(words, state)) == accepted
    assert set(pair.simplified().generate(4)) == expected["p"]
    try:
        lexicon = pair.lexicon()
    except InputError:
        return
    assert {words for words in strings("ab", 4) if lexicon.accepts(words)} == expected["p"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (str(PAPER), False),
        ("a := S/S\nb := S\nn := N\nv := N\\S", False),
        ("a := (S/B)/S\na := S/B\nb := B", True),
        ("a := S/X\nb := S\\X\nb := X", True),
    ],
)
def test_real_recursion(text, expected):
    assert unparse(text).is_recursive() == unparse(text, full=True).is_recursive() == expected


def test_left_recursion_and_self_calls_terminate():
    steps = [("S", "S", None, "S"), ("S", "F", None, "S"), ("S", "F", "a")]
    automaton = Automaton("forward", "S", "F", [Transition(*step) for step in steps])
    assert automaton.accepts("a " * 60) and automaton.is_recursive()
    assert len(automaton.structures("a a a a")) == 5


def test_states_with_other_names_read_back():
    steps = [("start", "noun", None, "det"), ("det", "end", "the"), ("noun", "end", "dog")]
    automaton = Automaton("forward", "start", "end", [Transition(*step) for step in steps])
    assert automaton.lexicon() == Lexicon.of({"the": "S/noun", "dog": "noun"})
    assert unparse("a := F\nb := F\\I\nc := I\\S").accepts("a b c")


@given(lexicons(), categories)
def test_splits_and_merges_are_substitutions(lexicon, image):
    lexicon = Lexicon([*lexicon, ("z", Basic("A"))])
    image = image.replace(lambda basic: Basic("N") if basic.name == "A" else basic)
    before = unparse(Lexicon([*lexicon, ("n", Basic("N"))]), full=True)
    after = (before.split if isinstance(image, Functor) else before.merge)("A", image)
    entries = [
        (w, c.replace(lambda basic: image if basic.name == "A" else basic)) for w, c in lexicon
    ]
    assert after == unparse(Lexicon([*entries, ("n", Basic("N"))]), full=True)


def test_impossible_operations():
    pair = unparse(PAPER, full=True)
    for operation, state, into in [
        (pair.split, "T", "T/S"), (pair.split, "T", "CN"),
        (pair.merge, "T", "F"), (pair.merge, "Q", "T"),
    ]:  # fmt: skip
        with pytest.raises(InputError):
            operation(state, into)


def replay(trace, axiom):
    """The paper's claim: a parent's automata, split and merged, are those of the new lexicon."""
    for step in trace.steps:
        for shown in step.shown:
            assert shown.automata == unparse(shown.lexicon, full=True, axiom=axiom)


@settings(max_examples=50)
@given(st.lists(st.text("abcd", min_size=1, max_size=3), min_size=1, max_size=3), st.integers(1, 2))
def test_rigid_constraints_act_on_automata(corpus, k):
    space = gramarye.learn(corpus, chars=True, k=k)
    trace = gramarye.trace(space)
    replay(trace, Basic("S"))
    assert trace.steps[-1].hypotheses == space.count() or not trace.steps[-1].exact


@settings(max_examples=50)
@given(
    st.lists(typed_oracle.sentences, min_size=1, max_size=3),
    st.lists(typed_oracle.sentences, max_size=1),
)
def test_typed_constraints_act_on_automata(positives, negatives):
    space = gramarye.learn(typed_oracle.lines(positives, negatives))
    trace = gramarye.trace(space)
    replay(trace, Basic("t"))
    assert trace.steps[-1].hypotheses == space.count(hypotheses=True)


def test_the_papers_merge():
    *_, before, last = gramarye.trace(BOTH + typed("John runs fast")).steps
    (shown,) = last.shown
    assert shown.constraints == ("x5 = \\",)
    assert list(map(str, shown.operations)) == [r"merge x5<e,t> into e\t"]
    assert before.shown[0].automata.merge("x5<e,t>", Category.parse(r"e\t")) == shown.automata


def test_a_trace_says_what_it_leaves_out():
    steps = gramarye.trace(["John runs", "a man runs fast", "runs John"], limit=3).steps
    assert [step.hypotheses for step in steps] == [1, 2, 66, 0]
    assert "Showing 3, and leaving out 63." in steps[2].summary()
    assert (steps[3].died, len(steps[3].deaths)) == (66, 3)
    trace = gramarye.trace(["a b c d e f g h i", "a b", "c d"], steps=2)
    assert not trace.steps[1].exact and "at least" in str(trace) and trace.untraced == 1
    assert trace.steps[-1].shown


def test_json_reads_back(tmp_path):
    path = tmp_path / "a.json"
    for network in unparse(PAPER), unparse_single("a := S/A\nb := A"):
        network.write(path)
        assert read(path) == network
    broken = unparse(PAPER).data()
    broken["forward"]["transitions"][0]["call"] = "nowhere"
    for text, message in (
        ("{", "not JSON"),
        ("[]", "missing"),
        ("3", "expected"),
        (json.dumps(broken), "no state"),
    ):
        path.write_text(text)
        with pytest.raises(InputError, match=message):
            read(path)


def test_the_lexicon_and_automata_that_version_1_of_the_formats_wrote():
    released = INPUTS / "released" / "v1"
    lexicon, pair = Lexicon.read(released / "paper.cg"), read(released / "paper.json")
    assert sorted(lexicon.words) == sorted(PAPER.words)
    assert pair == unparse(lexicon) and set(pair.lexicon()) == set(lexicon)
    assert list(pair.generate(6)) == [("John", "runs"), ("a", "man", "runs", "fast")]
