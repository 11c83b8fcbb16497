"""From the bank to a new master: listing exercises, choosing among them, and writing their cells."""
