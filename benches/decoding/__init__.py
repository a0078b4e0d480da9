"""The parts of the benchmark that decode and rewrite records."""
