"""Other tools' lexicons, grammars and corpora."""
