"""Three exercises without marks, on which to learn how questions, checks and hints work."""
