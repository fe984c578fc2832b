"""Assertions for users' own tests. :mod:`gramarye.testing.strategies` has random inputs."""

from gramarye.testing.assertions import (
    assert_consistent,
    assert_inconsistent,
    assert_learns,
    assert_unique,
)

__all__ = ["assert_consistent", "assert_inconsistent", "assert_learns", "assert_unique"]
