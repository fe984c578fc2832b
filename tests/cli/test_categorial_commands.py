"""The commands, on good and awkward input."""

import shutil
import signal
import subprocess
import sys

import pytest

from gramarye import Corpus, Lexicon
from tests.samples import EXAMPLES, INPUTS, typed

CORPUS = EXAMPLES / "paper.typed"
VERBS = [f"j:e v{n}:<e,<e,t>> j:e" for n in range(60)]


def test_learn_saves_and_prints_the_same_lexicon(cli, tmp_path):
    assert cli("learn", CORPUS, "-o", tmp_path / "g.cg").code == 0
    assert Lexicon.read(tmp_path / "g.cg") == Lexicon.parse(cli("learn", CORPUS).out)
    first, second = cli("parse", tmp_path / "g.cg", CORPUS, "--json").records
    assert [(r["line"], r["accepted"], r["parses"]) for r in (first, second)] == [
        (line, True, "1") for line in (2, 3)
    ]
    assert (first["categories"], first["guessed"]) == (["e", "e\\S"], [])
    assert (first["meaning"], second["meaning"]) == ("runs(John)", "a(man)(fast(runs))")


def test_json_keys(cli):
    learned = cli("learn", CORPUS, "--json").json
    assert (learned["status"], learned["engine"], learned["count"]) == ("found", "z3", "4")
    assert {"word": "runs", "category": "e\\S", "type": "<e,t>"} in learned["grammar"]
    explained = cli("explain", "-", "--json", stdin=CORPUS.read_text()).json
    assert (explained["variables"], explained["forced"], explained["unique"]) == (9, 5, True)
    assert explained["owners"]["x6"] == "man" and "x3 = x6" in explained["constraints"]
    (listed,) = cli("list", CORPUS, "--json").records
    assert listed["grammar"] == learned["grammar"] and listed["substitution"]["x6"] == "x3"
    assert cli("check", EXAMPLES / "paper.cg", "--json").json["rigid"]


def test_long_counts(cli, file):
    path = file(VERBS)
    assert "about 1.2e18 assignments" in cli("learn", path).out
    digits = cli("count", file(f"j:e v{n}:<e,<e,t>> j:e" for n in range(15_000)), "--json").json
    assert (len(digits["count"]), digits["count"][-4:]) == (4516, str(pow(2, 15_000, 10_000)))


def test_list_to_a_folder_overwrites_nothing(cli, tmp_path):
    folder = tmp_path / "all"
    assert cli("list", CORPUS, "--assignments", "-o", folder).code == 0
    assert len({Lexicon.read(path) for path in folder.iterdir()}) == 4
    assert cli("list", CORPUS, "--assignments", "-o", folder).code == 2


@pytest.mark.parametrize(
    ("name", "count"),
    [("windows", 4), ("blackboard", 4), ("odd-words", 1), ("modifiers", 1), ("conflict", 0)],
)
def test_counts_of_awkward_files(cli, name, count):
    result = cli("count", INPUTS / f"{name}.typed", "--json")
    assert (result.code, result.json["count"]) == (0, str(count))


@pytest.mark.parametrize(
    ("name", "parts"),
    [("unclosed", [":2:", 'closing ">"', "^"]), ("missing-type", [":2:", '"runs" has no type'])],
)
def test_bad_input_overwrites_nothing(cli, file, name, parts):
    output = file("precious", "g.cg")
    result = cli("learn", INPUTS / f"{name}.typed", "-o", output)
    assert (result.code, result.out, output.read_text()) == (2, "", "precious")
    assert all(part in result.err for part in parts)


def test_the_corpus_is_never_the_output(cli, file):
    path = file(typed("John runs"))
    assert cli("learn", path, "-o", path).code == 2
    assert path.read_text() == typed("John runs")[0]


@pytest.mark.parametrize(
    ("name", "conflicts", "cause"),
    [
        ("no-parse", [[2]], "cannot reach t"),
        ("needs-both-slashes", [[1]], "'\"' would need two categories"),
        ("conflict", [[1, 3], [3, 4]], '"runs" would need two categories'),
    ],
)
@pytest.mark.parametrize("engine", ["z3", "csp", "reference"])
def test_conflicts(cli, name, conflicts, cause, engine):
    arguments = INPUTS / f"{name}.typed", "--engine", engine
    for command in "learn", "explain":
        result = cli(command, *arguments, "--json")
        assert (result.code, result.json["status"]) == (1, "none")
        assert result.json["conflict"] in conflicts
        assert cause in cli(command, *arguments).out
    assert cli("list", *arguments).code == 1


def test_repair(cli):
    for command in "learn", "explain":
        result = cli(command, INPUTS / "conflict.typed", "--repair", "--json")
        assert (result.code, result.json["drop"]) == (0, [3])
    assert "conflict.typed:3:" in cli("learn", INPUTS / "conflict.typed", "--repair").out


@pytest.mark.parametrize("name", ["literal-first-word", "odd-words"])
def test_words_survive_saving_and_generating(cli, tmp_path, name):
    corpus = Corpus.read(INPUTS / f"{name}.typed")
    cli("learn", INPUTS / f"{name}.typed", "-o", tmp_path / "g.cg")
    generated = cli("generate", tmp_path / "g.cg", "--max-length", 3, "--typed").out
    assert set(corpus) <= set(Corpus.of(generated))
    assert not any(sentence.negative for sentence in corpus)


def test_words_stay_text_in_scripts(cli, file):
    import z3

    path = file(
        [
            'a|)(assert-false;":e came:<e,t>',
            *INPUTS.joinpath("odd-words.typed").read_text("utf-8").splitlines(),
        ]
    )
    script = cli("export", path, "--to", "smtlib").out
    assert len(z3.parse_smt2_string(script)) == 8 and "北京" in script


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
@pytest.mark.parametrize("name", ["odd-words", "literal-first-word", "modifiers"])
def test_latex_compiles(cli, tmp_path, name):
    cli("export", INPUTS / f"{name}.typed", "--to", "latex", "-o", tmp_path / "c.tex")
    done = subprocess.run(
        ["pdflatex", "-halt-on-error", "c.tex"], cwd=tmp_path, capture_output=True
    )
    assert done.returncode == 0, done.stdout[-500:]


def test_a_result_first_lexicon_gets_a_hint(cli):
    result = cli("parse", INPUTS / "steedman.cg", stdin="John runs")
    assert result.code == 0 and "rejected" in result.out
    assert "result-first" in result.err and "runs := NP\\S" in result.err


def test_an_unbracketed_category_shows_both_readings(cli):
    result = cli("check", INPUTS / "unbracketed.cg")
    assert result.code == 2 and r"(NP\S)/NP or NP\(S/NP)" in result.err


def test_a_timeout_is_unknown(cli):
    result = cli("count", CORPUS, "--timeout", 0, "--json")
    assert (result.code, result.json["status"]) == (3, "unknown")


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize("how", ["interrupt", "close"])
def test_a_run_ends_quietly(file, how):
    command = [sys.executable, "-m", "gramarye", "list", file(VERBS)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline() == b"# hypothesis 1\n"
        if how == "interrupt":
            process.send_signal(signal.SIGINT)
            process.stdout.read()
        else:
            process.stdout.close()
        assert process.stderr.read() == b""
        assert process.wait() == (130 if how == "interrupt" else 141)


def test_no_hint_where_other_sentences_parse_as_written(cli, tmp_path):
    faults, lexicon = INPUTS / "faults", tmp_path / "hint.cg"
    cli("convert", faults / "hint.cfg", "--from", "cfg", "--to", "lexicon", "-o", lexicon)
    result = cli("parse", lexicon, faults / "hint.txt")
    assert "2 of 3 sentences accepted" in result.out and result.err == ""


def test_the_count_on_which_z3_before_5_4_never_ended(cli):
    options = "--engine", "z3", "--most-general", "--timeout", 120, "--json"
    assert cli("count", "-", *options, stdin="a b c d").json["count"] == "40"
