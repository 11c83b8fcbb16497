"""The exercises of lesson 2: the within-node sum of squares."""
