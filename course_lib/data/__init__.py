"""The data sets that ship with the course. The .md file beside each gives its credit."""
