from gramarye import grael


def test_the_language_game_of_figure_1():
    speaker = "(S (NP (PRP I)) (VP (VBD offered) (NP (DT some) (NN bear) (NNS hugs))))"
    listener = "(S (NP (PRP I)) (VP (VBD gave) (NP (DT a) (NN dog)) (NP (NNS bones))))"
    game = grael.language_game(speaker, listener, vertical=1)
    assert "(NP (DT some) (NN bear)) (NP (NNS hugs))" in str(game.parses[0])
    assert str(game.shared[0]) == "(NP (DT some) (NN bear) (NNS hugs))"
    assert str(game.shared[1]).startswith("(VP (VBD offered)")
    assert game.won and game.new_rules == 3
    assert not grael.language_game(speaker, speaker).shared
