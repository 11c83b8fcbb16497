"""For instructors: the reference algorithms, in plain NumPy. Never handed to students."""
