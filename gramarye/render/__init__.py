"""Neutral tables, trees and numbers as text, and all escaping."""
