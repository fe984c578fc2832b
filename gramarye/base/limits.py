"""Stated limits. Input past one is refused; a search that reaches one ends as unknown."""

FILE_BYTES = 64 * 2**20
SENTENCE_WORDS = 1000
TYPE_NESTING = 100
CATEGORIES_OF_A_WORD = 100
#: A word can take every other word of its sentence as an argument, and learned lexicons read back.
CATEGORY_NESTING = 2 * SENTENCE_WORDS
CATEGORY_TEXT = 100_000

#: Treebanks. A chart's time grows with the cube of the length, so parsing has the lower limit.
TREE_WORDS = 20_000
TREE_NESTING = 20_000
PARSED_WORDS = 400
#: A sentence that is too long to parse gets a flat tree, up to this length.
LINE_WORDS = 1_000_000
#: A model or a checkpoint, unpacked.
MODEL_BYTES = 4 * 2**30

#: Rule applications in the packed parses of one sentence, or of one lexicon up to a length.
FOREST_STEPS = 2_000_000
#: Pairs of a use of a typed word and a category for it, when all are written out as constraints.
CHOICES_OF_CATEGORIES = 500_000
#: Hypotheses, assignments or patterns of words that a search may hold at once.
HELD = 1_000_000
#: Variables of a plain corpus, and symbols in all the categories of one of its hypotheses.
VARIABLES = 1_000_000
CODED_SYMBOLS = 20_000_000

#: Past these, nobody could read a picture, and its layout could take minutes.
PICTURE_EDGES = 150
PICTURE_LABELS = 1000
PICTURE_TEXT = 300
