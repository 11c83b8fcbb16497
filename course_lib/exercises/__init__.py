"""For instructors: the exercises, a module or package for each lesson. Never handed to students."""
