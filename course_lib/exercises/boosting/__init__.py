"""Boosting for squared error: rounds, the learning rate, prediction, and when to stop."""
