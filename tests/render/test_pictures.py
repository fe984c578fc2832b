"""Pictures and pages: what they say, that users' words stay text, and that the examples run."""

import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import gramarye
from gramarye import Corpus, Lexicon
from gramarye.automata import read
from tests.samples import EXAMPLES, INPUTS, PAPER

ODD = [*INPUTS.joinpath("odd-words.typed").read_text("utf-8").splitlines()] + [
    f"{word}:e came:<e,t>" for word in ("a\\N\\", "]]>", "&lt;", "$%_{#", "</script><i>", "[a--b")
]
WORDS = {word for sentence in Corpus.of(ODD) for word in sentence.words}
needs_latex = pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")


def texts(svg):
    return {node.text for node in ElementTree.fromstring(svg).iterfind(".//{*}text")}


@pytest.fixture
def odd(file):
    return file(str(gramarye.learn(ODD).hypothesis().lexicon), "odd.cg")


def test_words_stay_text_in_pictures(cli, odd, file, tmp_path):
    for name in "a.svg", "a.json", "a.dot", "a.png", "a.pdf":
        assert cli("automaton", odd, "-o", tmp_path / name).code == 0
    assert texts((tmp_path / "a.svg").read_bytes()) >= WORDS | {"e\\S"}
    assert set(read(tmp_path / "a.json").lexicon().words) == WORDS
    assert (tmp_path / "a.png").read_bytes()[1:4] == b"PNG"
    assert (tmp_path / "a.pdf").read_bytes()[:4] == b"%PDF"
    assert cli("parse", odd, file(ODD), "-o", tmp_path / "p.svg").code == 0
    assert texts((tmp_path / "p.svg").read_bytes()) >= WORDS


@needs_latex
def test_tikz_compiles(cli, odd, file, tmp_path):
    cli("automaton", odd, "-o", tmp_path / "a.tex")
    cli("parse", odd, file(ODD), "-o", tmp_path / "p.tex")
    cli("export", file(["a$ b_ c", "*c a$"]), "--to", "latex", "-o", tmp_path / "e.tex")
    for name in "a.tex", "p.tex", "e.tex":
        done = subprocess.run(
            ["pdflatex", "-halt-on-error", name], cwd=tmp_path, capture_output=True
        )
        assert done.returncode == 0, done.stdout[-500:]


def test_a_picture_too_large_gets_a_message(cli, file, tmp_path):
    path = file([f"n{n} := A{n}\nv{n} := A{n}\\S" for n in range(200)], "big.cg")
    result = cli("automaton", path, "-o", tmp_path / "a.svg")
    assert result.code == 2 and "too large" in result.err and "--words" in result.err
    assert cli("automaton", path, "--words", "n1 v1", "-o", tmp_path / "a.svg").code == 0
    assert {"n1", "v1", "A1\\S"} <= (drawn := texts((tmp_path / "a.svg").read_bytes()))
    assert "n2" not in drawn
    assert cli("automaton", path, "--words", "absent").code == 2
    assert cli("automaton", path, "-o", tmp_path / "a.gif").code == 2


def test_automaton_as_json(cli):
    forward = cli("automaton", EXAMPLES / "paper.cg", "--full", "--json").json["forward"]
    assert (forward["initial"], forward["final"], len(forward["transitions"])) == ("S", "F", 14)
    assert {"from": "T", "to": "F", "word": "John"} in forward["transitions"]


def test_list_saves_automata_beside_lexicons(cli, file, tmp_path):
    assert cli("list", file("John runs"), "-o", tmp_path / "all", "--automata", "json").code == 0
    saved = sorted((tmp_path / "all").glob("*.cg"))
    assert [read(path.with_suffix(".json")).lexicon() for path in saved] == list(
        map(Lexicon.read, saved)
    )
    assert len(saved) == 2


def test_values_draw_themselves():
    hypothesis = gramarye.learn(ODD).hypothesis()
    assert texts(hypothesis.automata()._repr_svg_()) >= WORDS
    assert {"runs", "T\\S", "BA"} <= texts(next(PAPER.derivations("John runs"))._repr_svg_())
    for value in hypothesis, hypothesis.lexicon, gramarye.Category.parse("<b>/S"):
        assert "&lt;b&gt;" in value._repr_html_() and "<b>" not in value._repr_html_()


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs Chromium")
def test_the_trace_page_in_a_browser(cli, file, tmp_path):
    from playwright.sync_api import sync_playwright

    assert cli("trace", file(ODD), "-o", tmp_path / "t.html").code == 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(offline=True).new_page()
        trouble = []
        page.on("pageerror", trouble.append)
        page.on(
            "request", lambda request: request.url.startswith("file:") or trouble.append(request)
        )
        page.goto((tmp_path / "t.html").as_uri())
        title = page.locator("section:visible h2")
        assert title.inner_text() == "Overview of the branching"
        assert page.locator("section:visible tbody tr").count() == len(ODD) + 1
        page.click("tbody a")
        assert title.inner_text() == "Initial assignment"
        page.click("#next")
        assert title.inner_text() == "Line 1: 8:30 came"
        assert page.locator('section:visible [fill="#ffe08a"]').count() > 0
        pictures = page.locator("section:visible figure")
        before, after = (each.bounding_box() for each in pictures.all())
        assert before["y"] == after["y"] and before["x"] + before["width"] < after["x"]
        pictures.first.click()
        assert pictures.first.bounding_box()["width"] > 2 * before["width"]
        page.keyboard.press("End")
        page.keyboard.press("ArrowLeft")
        assert title.inner_text() == "Line 12: </script><i> came"
        page.click("#previous")
        page.select_option("#step", index=4)
        assert title.inner_text() == 'Line 3: "<b>& came'
        assert not trouble and not page.locator("main b, main i").count()


def test_the_figures_script(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "figures.py", tmp_path], check=True)
    figures = [texts((tmp_path / f"figure-{n}.svg").read_bytes()) for n in range(1, 6)]
    expected = [
        "(S/(T\\S))/CN",
        "(T\\S)\\(T\\S)",
        "x5 = x9",
        "(t/x5<e,t>)/x3<e,t>",
        "x7<x8<e,t>,x9<e,t>>",
    ]
    assert all(text in figure for text, figure in zip(expected, figures, strict=True))


def test_the_notebook_runs():
    import nbclient
    import nbformat

    notebook = nbformat.read(EXAMPLES / "tellier.ipynb", as_version=4)
    nbclient.execute(notebook, cwd=str(EXAMPLES), timeout=120)
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert sum("image/svg+xml" in output.get("data", ()) for output in outputs) == 6
