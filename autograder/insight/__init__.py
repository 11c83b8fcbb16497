"""What the marks say: of a class, of a term, of one student, and of copying."""
