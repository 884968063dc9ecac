"""Checks for the book's coding exercises, and pictures of an answer at work."""

from alteach.exercises.checking import check
from alteach.exercises.checking import watch as watch

__all__ = ["check"]
__book__ = ["watch"]
