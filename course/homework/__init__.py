"""Seeded homework for each Part of the book, marked by nbgrader. See docs/homework.md."""
