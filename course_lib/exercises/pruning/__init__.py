"""Lesson 5: pruning."""
