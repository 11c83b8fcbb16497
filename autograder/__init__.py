"""Releases, collects and grades nbgrader assignments. It knows nothing about trees."""

__version__ = "0.3.0"
