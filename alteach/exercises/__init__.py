"""Checks for the book's coding exercises, pictures of an answer at work, and the race."""

from alteach.exercises.capstone.pictures import race as race
from alteach.exercises.capstone.pictures import reveal as reveal
from alteach.exercises.checking import check
from alteach.exercises.checking import watch as watch

__all__ = ["check"]
__book__ = ["race", "reveal", "watch"]
