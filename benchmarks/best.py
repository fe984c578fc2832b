"""How well the first grammar found, and the best, generalise to unseen sentences."""

import argparse
import random
from dataclasses import replace
from pathlib import Path

from harness import heading, row

import gramarye
from gramarye import Basic, Corpus, Lexicon
from gramarye.grammar.category import Functor, functor
from gramarye.grammar.classes import useful_functors


def percent(flags):
    flags = list(flags)
    return f"{100 * sum(flags) / len(flags):.1f}"


def scrambled(sentences, accepts, rng):
    shuffled = (rng.sample(words, len(words)) for words in sentences)
    return [words for words in shuffled if not accepts(words)]


def rigid(name, corpus, gold, seconds):
    words = {word for sentence in corpus for word in sentence.words}
    gold, seen = Lexicon(e for e in gold if e.word in words), {s.words for s in corpus}
    drawn = gramarye.generate(gold, sample=len(seen) + 3000, max_length=10, seed=99)
    fresh = [sentence.words for sentence in drawn if sentence.words not in seen]
    wrong = scrambled(fresh, gold.accepts, random.Random(0))
    space = gramarye.learn(corpus, timeout=seconds)
    cells = []
    for lexicon in space.hypothesis().lexicon, space.best().hypothesis.lexicon:
        cells += (
            percent(map(lexicon.accepts, fresh)),
            percent(not lexicon.accepts(w) for w in wrong),
        )
    row(name, *cells)


def reordered(lexicon, rng):
    images = {}
    for part in lexicon.subcategories():
        images[part] = part
        if isinstance(part, Functor):
            images[part] = functor(rng.choice("/\\"), images[part.argument], images[part.result])
    return Lexicon((word, images[category]) for word, category in lexicon)


def invented(rng, words):
    """A recursive grammar of 12 random categories, nearly all of them useful."""
    while True:
        basics = [Basic(name) for name in "SABC"]
        made = list(basics)
        while len(made) < 13:
            argument = rng.choice(made if rng.random() < 0.2 else basics)
            made.append(functor(rng.choice("/\\"), argument, rng.choice(made)))
        lexicon = Lexicon((f"w{n}", made[1 + n % 12]) for n in range(words))
        if (
            len(set(made) & set(useful_functors(lexicon))) >= 12
            and gramarye.check(lexicon).recursive
        ):
            return lexicon


def slashes(category, type_):
    """The value of each of a type's slash variables; a basic category gives its none."""
    if not type_.takes_left:
        return []
    if not isinstance(category, Functor):
        return [None, *slashes(None, type_.argument), *slashes(None, type_.result)]
    return [
        category.slash,
        *slashes(category.argument, type_.argument),
        *slashes(category.result, type_.result),
    ]


def typed(data, language, seconds):
    corpus, gold = (
        Corpus.read(data / f"{language}.typed"),
        Lexicon.read(data / f"{language}.gold.cg"),
    )
    train = replace(corpus, sentences=tuple(s for n, s in enumerate(corpus) if n % 10 != 9))
    space, gold = gramarye.learn(train, timeout=seconds), gold.with_types()
    types = {label: t for s in train for label, t in zip(s.labels, s.types, strict=True)}
    held = [s.labels for s in corpus.sentences[9::10] if all(label in types for label in s.labels)]
    wrong = scrambled(held * 10, gold.accepts, random.Random(0))
    for name, hypothesis in ("learn", space.hypothesis()), ("--best", space.best().hypothesis):
        lexicon = hypothesis.language
        pairs = [
            pair
            for label, type_ in types.items()
            for pair in zip(
                slashes(gold[label][0], type_), slashes(lexicon[label][0], type_), strict=True
            )
        ]
        accepted, rejected = map(lexicon.accepts, held), (not lexicon.accepts(w) for w in wrong)
        agreement = percent(theirs == mine for theirs, mine in pairs if theirs)
        row(
            language,
            f"`{name}`",
            f"{percent(accepted)} of {len(held)}",
            percent(rejected),
            agreement,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rigid", type=Path, help="a folder with english.gold.cg and its corpora")
    parser.add_argument("--typed", type=Path, help="a folder with en.typed and en.gold.cg")
    parser.add_argument("--languages", nargs="+", default=["en"])
    parser.add_argument("--corpora", nargs="*", default=["english-30x300", "english-60x1000"])
    parser.add_argument("--hidden", type=int, nargs="*", default=[100, 101, 102], help="seeds")
    parser.add_argument("--seconds", type=float, help="a time limit for each search")
    options = parser.parse_args()
    if options.rigid:
        heading("Corpus", "First: accepts", "First: rejects", "Best: accepts", "Best: rejects")
        gold = Lexicon.read(options.rigid / "english.gold.cg")
        for name in options.corpora:
            rigid(name, Corpus.read(options.rigid / f"{name}.txt"), gold, options.seconds)
        for seed in options.hidden:
            rng = random.Random(seed)
            hidden = {
                "other word order": reordered(Lexicon(gold.entries[:44]), rng),
                "random grammar": invented(rng, 36),
            }
            for name, target in hidden.items():
                corpus = Corpus.of(gramarye.generate(target, sample=600, max_length=10, seed=seed))
                rigid(f"{name}, seed {seed}", corpus, target, options.seconds)
    if options.typed:
        heading("Corpus", "Grammar", "Held-out accepted", "Scrambled rejected", "Slashes agree")
        for language in options.languages:
            typed(options.typed, language, options.seconds)


if __name__ == "__main__":
    main()
