"""Mistakes that recur, each declared once under one name. Lessons share these, and never import one another."""
