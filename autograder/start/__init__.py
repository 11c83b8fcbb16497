"""Making a course or a learner's copy from the shipped lessons, and keeping it up to date."""
