"""Releases, collects and grades nbgrader assignments. It knows nothing about trees."""
