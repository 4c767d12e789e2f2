"""A comparison in each of its formats."""
