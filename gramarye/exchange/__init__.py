"""Conversion from and to other tools' files.

``conversion`` is the entry point, and ``formats`` has a file for each format. What is not a matter
of file syntax is in ``banks``, for annotated sentences, and in ``context_free``, for CFGs.
"""
