"""Unparsing beside learning, and recognition by automata, by the chart and by NLTK's CCG parser."""

import argparse
import time
from pathlib import Path

from harness import heading, row
from nltk.ccg import chart as ccg
from nltk.ccg.lexicon import fromstring

import gramarye
from gramarye.grammar.category import Functor


def timed(work):
    start = time.perf_counter()
    result = work()
    return result, time.perf_counter() - start


def nltk_parser(lexicon):
    """NLTK writes results first, and takes only letters in names and plain words."""
    names, basics = {}, []
    for part in lexicon.subcategories():
        if isinstance(part, Functor):
            names[part] = f"({names[part.result]}{part.slash}{names[part.argument]})"
        else:
            names[part] = "".join(chr(65 + int(digit)) for digit in str(len(basics))) + "x"
            basics.append(names[part])
    words = {word: f"w{number}" for number, word in enumerate(lexicon.words)}
    lines = [f":- {', '.join(basics)}", *(f"{words[w]} => {names[c]}" for w, c in lexicon)]
    return ccg.CCGChartParser(fromstring("\n".join(lines)), ccg.ApplicationRuleSet), words


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a typed corpus, such as en.typed")
    path = parser.parse_args().corpus
    lexicon, learning = timed(lambda: gramarye.learn(path).hypothesis().lexicon)
    automata, unparsing = timed(lambda: gramarye.unparse(lexicon))
    sentences = gramarye.Corpus.read(path).sentences
    nltk, words = nltk_parser(lexicon)
    heading("Work", "Seconds")
    row(f"Learning {len(lexicon):,} entries", f"{learning:.2f}")
    row("Unparsing them, simplified", f"{unparsing:.2f}")
    for name, accepts in (
        ("the chart", lexicon.accepts),
        ("the automata", automata.accepts),
        ("NLTK's CCG parser", lambda s: any(True for _ in nltk.parse([words[w] for w in s.words]))),
    ):
        accepted, seconds = timed(lambda accepts=accepts: sum(map(accepts, sentences)))
        assert accepted == len(sentences)
        row(f"Recognising {accepted:,} sentences with {name}", f"{seconds:.3f}")


if __name__ == "__main__":
    main()
