"""Five-option questions that belong to no notebook, for composed exams to draw on."""
