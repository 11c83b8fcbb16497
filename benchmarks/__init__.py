"""Timings of whole commands. Run each as `python -m benchmarks.<name>` from the checkout."""
