"""Assertions for users' own tests."""

from gramarye.testing.assertions import assert_unique

__all__ = ["assert_unique"]
