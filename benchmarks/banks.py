"""From a whole CCG bank to a typed grammar: how right it is, how it generalises, and how fast."""

import argparse
import random
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from harness import api, heading, ours, row, side_by_side

import gramarye
from gramarye import Corpus, Lexicon, Over, Under
from gramarye.exchange.banks.categories import NOUN, NOUN_PHRASE, bare, category
from gramarye.exchange.banks.reduction import reduce_to
from gramarye.exchange.formats import pmb
from gramarye.exchange.formats.kinds import Document
from gramarye.grammar.category import Functor, S


def application_gold(path):
    """The entries of the sentences that need only application, where a noun may stand as NP."""
    entries = []
    for sentence in pmb.read(Document.of(path)):
        words = [
            (w.word.lower(), bare(found)) for w in sentence.words if (found := category(w.label))
        ]
        candidates = [[own, NOUN_PHRASE] if own is NOUN else [own] for _, own in words]
        if words and (reduction := reduce_to(S, candidates)):
            entries += zip((word for word, _ in words), reduction.items, strict=True)
    return Lexicon(entries)


@cache
def right_first(own):
    r"""A category with each ``A\(S/B)`` in it as ``(A\S)/B``."""
    left, right = [], []
    while isinstance(own, Functor):
        (left if own.takes_left else right).append(right_first(own.argument))
        own = own.result
    for argument in reversed(left):
        own = Under(argument, own)
    for argument in reversed(right):
        own = Over(own, argument)
    return own


def found(lexicon, gold):
    """The share of the gold entries, whichever side is taken first, and strictly."""
    loose = (Lexicon((word, right_first(own)) for word, own in each) for each in (lexicon, gold))
    return f"{gramarye.score(*loose).recall:.1f} ({gramarye.score(lexicon, gold).recall:.1f})"


def shuffled(corpus, seed=0):
    """Each sentence's tokens in an order that gives another sequence of types, if one does."""
    rng, sentences = random.Random(seed), []
    for sentence in corpus:
        tokens = list(sentence.tokens)
        if len(set(sentence.types)) > 1:
            while tuple(type_ for _, type_ in tokens) == sentence.types:
                rng.shuffle(tokens)
            words, types = zip(*tokens, strict=True)
            sentences.append(replace(sentence, words=words, types=types))
    return Corpus(tuple(sentences), "typed")


def derived(lexicon, corpus):
    accepted = sum(each.accepted for each in gramarye.parse(lexicon, corpus, guess=True))
    return 100 * accepted / len(corpus)


def generalisation(lexicon, held_out):
    return f"{derived(lexicon, held_out):.1f} / {100 - derived(lexicon, shuffled(held_out)):.1f}"


def converted(path, to="typed", **options):
    return gramarye.convert(path, "pmb", to, lower=True, **options)


def learned(corpus):
    return gramarye.learn(corpus, k="any").best().hypothesis.lexicon


def quality(data, language, part):
    train = data / f"{language}-train.conll"
    bank, gold = converted(train), application_gold(train)
    lexicon = learned(bank.corpus)
    typed = lexicon.with_types()
    held_out = converted(data / f"{language}-{part}.conll").corpus
    row(
        language,
        f"{100 - 100 * len(bank.skipped) / bank.sentences:.2f} of {bank.sentences:,}",
        found(lexicon, gold),
        found(learned(converted(train, types="montague").corpus), gold),
        f"{len(typed) / len(typed.words):.3f}",
        generalisation(lexicon, held_out),
        generalisation(converted(train, "lexicon", weights=True).lexicon, held_out),
    )


def ten_times(path, folder):
    """Ten copies of a bank, each with its own words."""
    lines = path.read_text("utf-8").splitlines()
    copies = (f"c{n}{line}" if line[:1] not in "#" else line for n in range(10) for line in lines)
    (folder / "ten.conll").write_text("\n".join(copies), "utf-8")
    return folder / "ten.conll"


def speed(train, folder, repeats):
    heading("Work", train.name, "Ten times that", "Growth")
    banks = train, ten_times(train, folder)
    corpora = [folder / f"{bank.stem}.typed" for bank in banks]
    convert = "convert", "--from", "pmb", "--to", "typed", "--lower"
    for work, commands in {
        "convert": [ours(*convert, b, "-o", c) for b, c in zip(banks, corpora, strict=True)],
        "convert(path, …)": [
            api(f"gramarye.convert(Path({str(bank)!r}), 'pmb', 'typed', lower=True)")
            for bank in banks
        ],
        "learn --k any --best": [ours("learn", c, "--k", "any", "--best") for c in corpora],
        'learn(path, k="any").best()': [
            api(f"gramarye.learn(Path({str(corpus)!r}), k='any').best()") for corpus in corpora
        ],
    }.items():
        once, tenfold = side_by_side(*commands, repeats=repeats)
        row(f"`{work}`", once, tenfold, f"{tenfold.seconds / once.seconds:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with en-train.conll, en-test.conll, …")
    parser.add_argument("--languages", nargs="*", default=["en", "de", "it"])
    parser.add_argument("--part", choices=["dev", "test"], default="test")
    parser.add_argument("--repeats", type=int, default=3, help="0 leaves out the times")
    options = parser.parse_args()
    if options.languages:
        heading(
            "Language",
            "Sentences kept",
            "Gold entries found (strict)",
            "With `--types montague`",
            "Categories a word and type",
            "Derived / shuffled rejected",
            "The same, gold lexicon",
        )
    for language in options.languages:
        quality(options.data, language, options.part)
    if options.repeats:
        with tempfile.TemporaryDirectory() as folder:
            speed(options.data / "en-train.conll", Path(folder), options.repeats)


if __name__ == "__main__":
    main()
