"""The mock exam: thirty five-option questions. Their titles name no topic: recognising it is part of the test."""
