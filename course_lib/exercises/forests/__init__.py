"""Lesson 6: the bootstrap, bagging, out-of-bag error, random forests and importance."""
