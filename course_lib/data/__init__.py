"""The data sets that ship with the course. README.md here gives their credit."""
