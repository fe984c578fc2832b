"""Traces: the paper's procedure shown sentence by sentence, as splits and merges of states."""
