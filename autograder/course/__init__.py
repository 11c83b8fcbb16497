"""A course folder: its settings, its private records, and who may read it."""
