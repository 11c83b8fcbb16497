"""Assignments on paper: numbered versions with their keys, lessons to read, and answers typed back in."""
