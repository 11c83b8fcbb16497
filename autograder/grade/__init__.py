"""Grading a class: choosing what needs it, sharing it among workers, and recording what comes back."""
