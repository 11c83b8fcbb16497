"""Scoring a split of numbers or of classes, and searching for the best one."""
