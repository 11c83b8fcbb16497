"""Lesson 8: the insurance capstone."""
