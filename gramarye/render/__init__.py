"""Output for people: text, pictures, plots, LaTeX and HTML, and all escaping of users' words.

Nothing here knows of grammars. Other packages describe a table, a graph or a curve, and pass it in.
"""
