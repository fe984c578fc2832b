"""One pair of trees, compared just as the EVALB program does (Sekine and Collins 1997)."""

from gramarye.treebank.evaluation.parameters import Parameters
from gramarye.treebank.evaluation.parseval import SentenceScore, match_brackets
from gramarye.treebank.trees import Tree

_QUOTES = ("'", '"', "/")


def compare_as_evalb(gold: Tree, test: Tree, params: Parameters) -> SentenceScore:
    """The row that EVALB prints. Each tree loses the words that its own tags say to delete."""
    length = params.length(gold)
    gold_kept = [tag not in params.deleted for tag in gold.tags]
    test_kept = [tag not in params.deleted for tag in test.tags]
    if not any(test_kept):
        return SentenceScore(length, "skipped")
    if sum(gold_kept) != sum(test_kept):
        # A quote mark that one tree deletes as punctuation and the other has as a word is kept.
        for j in _quote_marks(test, params):
            for i in _quote_marks(gold, params):
                if sum(gold_kept[:i]) == sum(test_kept[:j]) and gold_kept[i] != test_kept[j]:
                    gold_kept[i] = test_kept[j] = True
    gold = root_as_bracket(gold).keeping(gold_kept)
    test = root_as_bracket(test).keeping(test_kept)
    if len(gold.words) != len(test.words) or not all(map(params.same_word, gold.words, test.words)):
        return SentenceScore(length, "error")
    return match_brackets(gold, test, length, params)


def _quote_marks(tree: Tree, params: Parameters) -> list[int]:
    leaves = enumerate(zip(tree.words, tree.tags, strict=True))
    return [at for at, (word, tag) in leaves if word in _QUOTES and tag in params.quotes]


def root_as_bracket(tree: Tree) -> Tree:
    """A tree as EVALB sees it, where the outer bracket counts like any other."""
    if tree.root is None:
        return tree
    return Tree(tree.words, tree.tags, ((tree.root, 0, len(tree.words)), *tree.brackets), None)
