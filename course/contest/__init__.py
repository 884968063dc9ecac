"""A class contest: the capstone's race, for a folder of entries. See docs/contest.md."""
