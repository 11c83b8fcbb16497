"""Running student code, confined, in a process that has never held an answer."""
