"""A made-up class, for trying the course out."""
