"""Lesson 4: growing a tree greedily, stopping it, and judging its predictions."""
