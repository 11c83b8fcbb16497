"""From a submitted file, however damaged, to the trusted notebook with the student's work in it."""
