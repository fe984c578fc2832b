"""A treebank's three files, and larger and smaller treebanks made from them."""

from dataclasses import replace
from functools import cached_property

from harness import spread, timed

from gramarye import treebank


class Data:
    """A folder with train.*, dev.* and test.*."""

    def __init__(self, folder):
        self.name = folder.name
        self.train, self.dev, self.test = (
            next(folder.glob(f"{part}.*")).resolve() for part in ("train", "dev", "test")
        )

    @cached_property
    def gold(self):
        return treebank.read(self.test)

    def score(self, parser, words=False, **options):
        parses = parser.parse_all(self.gold, input="words" if words else None, jobs=2)
        return treebank.score(self.gold, parses, **options)

    def speed(self, parser, jobs=1, copies=2):
        """Sentences a second, once the kernels are loaded."""
        parser.parse(self.gold[0])
        trees, seconds = timed(lambda: list(parser.parse_all(self.gold * copies, jobs=jobs)))
        return len(trees) / seconds

    def tenfold(self, folder):
        """Ten copies of the training trees, each with its own form of the longer words."""
        trees, path = treebank.read(self.train), folder / "tenfold.mrg"
        copies = (
            replace(tree, words=tuple(w[:2] + "q" * n + w[2:] if w[6:] else w for w in tree.words))
            for n in range(10)
            for tree in trees
        )
        treebank.write(copies, path)
        return path

    def short(self, folder):
        """A stand-in for ATIS: of the trees of up to 15 words, 500 to train on and the rest."""
        parts = (treebank.read(path) for path in (self.train, self.dev, self.test))
        trees = [tree for part in parts for tree in part if len(tree.words) <= 15]
        folder = folder / f"{self.name}-short"
        folder.mkdir(exist_ok=True)
        cuts = {"train": trees[:500], "dev": trees[500:600], "test": trees[600:]}
        for part, own in cuts.items():
            treebank.write(own, folder / f"{part}.mrg")
        return Data(folder)


def rooted(trees, path):
    """Save cleaned trees under ROOT, as the peers want them."""
    treebank.write((replace(tree, root="ROOT") for tree in treebank.read(trees)), path)
    return path


def figures(*scores):
    """F1, and exact match in brackets."""
    exact = sum(score.exact_match for score in scores) / len(scores)
    return f"{spread(score.f1 for score in scores)} ({exact:.1f})"
