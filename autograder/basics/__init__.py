"""Errors, files and spelling. Nothing here knows what a course is."""
