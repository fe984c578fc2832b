"""Unparsing beside learning, and recognition by automata, by the chart and by NLTK's CCG parser."""

import argparse
from pathlib import Path

from harness import heading, row, timed
from nltk.ccg import chart as ccg
from nltk.ccg.lexicon import fromstring

import gramarye
from gramarye.exchange.formats.nltk_ccg import spellings


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a typed corpus, such as en.typed")
    path = parser.parse_args().corpus
    lexicon, learning = timed(lambda: gramarye.learn(path).hypothesis().lexicon)
    automata, unparsing = timed(lambda: gramarye.unparse(lexicon))
    sentences = gramarye.Corpus.read(path).sentences
    theirs = fromstring(gramarye.convert(lexicon, "lexicon", "nltk").text)
    nltk, words = ccg.CCGChartParser(theirs, ccg.ApplicationRuleSet), spellings(lexicon)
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
