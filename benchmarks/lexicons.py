"""Completing a lexicon from plain sentences and a seed: accuracy, shares, extension and speed."""

import argparse
import random
import tempfile
import warnings
from collections import Counter
from pathlib import Path

from harness import api, heading, ours, row, side_by_side
from peers import hmm_tagger

import gramarye
from gramarye import Category, Corpus, Lexicon

EXAMPLES = Path(__file__).parent.parent / "examples"


class Task:
    """LANG.txt, the category of each of its tokens in LANG.gold, and LANG.seed.cg."""

    def __init__(self, data, language):
        self.corpus = Corpus.read(data / f"{language}.txt", input="plain")
        self.seed = Lexicon.read(data / f"{language}.seed.cg")
        lines = (data / f"{language}.gold").read_text("utf-8").splitlines()
        self.gold = [list(map(Category.parse, lines[s.line - 1].split())) for s in self.corpus]
        self.tokens = [
            pair
            for sentence, own in zip(self.corpus, self.gold, strict=True)
            for pair in zip(sentence.words, own, strict=True)
        ]

    def learn(self, seed, **options):
        space = gramarye.learn(self.corpus, known=seed, k="any", **options)
        hypothesis = space.best().hypothesis
        return hypothesis.lexicon, space.extended(hypothesis)

    def accuracy(self, taggings):
        """The share of right categories among the tokens of words that the whole seed lacks."""
        found = (category for tagging in taggings for category in tagging)
        pairs = zip(self.tokens, found, strict=True)
        right = [gold == mine for (word, gold), mine in pairs if word not in self.seed]
        return 100 * sum(right) / len(right)

    def parsed(self, lexicon):
        """The accuracy of a lexicon as it reads back from its file."""
        results = gramarye.parse(Lexicon.parse(str(lexicon)), self.corpus)
        return self.accuracy(result.categories for result in results)


def quality(language, task):
    lexicon, _ = task.learn(task.seed)
    unknown = [word for word in lexicon.words if word not in task.seed]
    commonest = Counter(gold for word, gold in task.tokens if word not in task.seed).most_common(1)
    sentences = [sentence.words for sentence in task.corpus]
    tagged = hmm_tagger.tag(sentences, {word: task.seed[word] for word in task.seed.words})
    sure = [e for e, share in lexicon.shares.items() if share > 0.9 and e[0] not in task.seed]
    figures = [
        task.parsed(lexicon),
        task.accuracy([commonest[0][0]] * len(words) for words in sentences),
        task.accuracy(tagged),
        100 * len(sure) / len(unknown),
        100 * len(set(sure).intersection(task.tokens)) / len(sure),
    ]
    row(language, *(f"{figure:.1f}" for figure in figures))


def curve(language, task, shares):
    """Seeds of the commonest words, each scored on the tokens that the whole seed lacks."""
    uses = Counter(word for word, _ in task.tokens)
    ranked = sorted(task.seed.words, key=uses.__getitem__, reverse=True)
    cells = []
    for share in shares:
        words = set(ranked[: len(ranked) * share // 100])
        lexicon, _ = task.learn(Lexicon(entry for entry in task.seed if entry.word in words))
        cells.append(f"{task.parsed(lexicon):.1f} ({len(words)} words)")
    row(language, *cells)


def extension(language, task, seeds):
    cells = []
    for seed in seeds:
        removed = set(random.Random(seed).sample(task.seed.entries, len(task.seed) // 5))
        lexicon, gains = task.learn(Lexicon(e for e in task.seed if e not in removed), extend=True)
        found = len(removed.intersection(gains))
        cells.append(f"{task.parsed(lexicon):.1f} ({len(gains)} gains, {found} of them removed)")
    row(language, *cells)


def small():
    known, gold = (Lexicon.read(EXAMPLES / f"small.{name}.cg") for name in ("seed", "gold"))
    lexicon = gramarye.learn(EXAMPLES / "small.txt", known=known, k="any").best().hypothesis.lexicon
    print(f"\nsmall.txt: {len(lexicon)} entries, {len(set(lexicon) & set(gold))} of them gold")


def tenfold(task, path):
    """Ten copies of a corpus. Each has its own unknown words, which keep their endings."""
    with path.open("w", encoding="utf-8") as file:
        for copy in "abcdefghij":
            for sentence in task.corpus:
                words = [w if w in task.seed else f"{copy}~{w}" for w in sentence.words]
                print(gramarye.Sentence(tuple(words)), file=file)
    return path


def speed(data, tasks, folder):
    heading("Corpus", "`learn --best`", "`learn`", "Python, with `best()`", "`parse`")
    inputs = {name: (data / f"{name}.txt", data / f"{name}.seed.cg") for name in tasks}
    name, task = next(iter(tasks.items()))
    inputs[f"{name}, ten times"] = tenfold(task, folder / "ten.txt"), inputs[name][1]
    inputs["small.txt"] = EXAMPLES / "small.txt", EXAMPLES / "small.seed.cg"
    for name, (corpus, seed) in inputs.items():
        learn = "learn", corpus, "--known", seed, "--k", "any", "-o"
        call = f"gramarye.learn(Path({str(corpus)!r}), known=Path({str(seed)!r}), k='any')"
        runs = side_by_side(
            ours(*learn, folder / "best.cg", "--best"),
            ours(*learn, folder / "first.cg"),
            api(f"{call}.best().hypothesis.lexicon"),
            ours("parse", folder / "best.cg", corpus, "--json"),
            repeats=1 if "ten" in name else 3,
        )
        row(name, *runs)
    print("\nThe paper's example:", *side_by_side(ours("learn", EXAMPLES / "paper.txt", "--best")))


def main():
    parts = ["quality", "curve", "extension", "speed"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with LANG.txt, LANG.gold, LANG.seed.cg")
    parser.add_argument("--languages", nargs="+", default=["en", "de", "it"])
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    warnings.simplefilter("ignore", gramarye.Note)
    tasks = {language: Task(options.data, language) for language in options.languages}
    if "quality" in options.parts:
        heading("", "gramarye", "Commonest", "HMM", "Words with a share over 0.9", "Those gold")
        for language, task in tasks.items():
            quality(language, task)
        small()
    if "curve" in options.parts:
        shares = [5, 10, 25, 50]
        heading("", *(f"{share}% of the seed" for share in shares))
        for language, task in tasks.items():
            curve(language, task, shares)
    if "extension" in options.parts:
        heading("A fifth removed", "Draw 1", "Draw 2", "Draw 3")
        for language, task in tasks.items():
            extension(language, task, [1, 2, 3])
    if "speed" in options.parts:
        with tempfile.TemporaryDirectory() as folder:
            speed(options.data, tasks, Path(folder))


if __name__ == "__main__":
    main()
