"""Judging answers. Self-check, practice and the grader all come through here."""
