"""The program that runs Graphviz: a format and DOT texts in, pictures in base 64 out, as JSON.

It is a child process because a layout cannot be interrupted from within.
"""

import base64
import json
import sys

if __name__ == "__main__":
    import pygraphviz

    format_, sources = json.load(sys.stdin)
    options = "-Gdpi=144" if format_ == "png" else ""
    pictures = (
        pygraphviz.AGraph(string=source).draw(format=format_, prog="dot", args=options)
        for source in sources
    )
    json.dump([base64.b64encode(picture).decode() for picture in pictures], sys.stdout)
