"""Result files: one reader for every tool, and a writer."""

from ulpgate.results.columns import ResultError
from ulpgate.results.reader import read_results
from ulpgate.results.writer import write_results

__all__ = ["ResultError", "read_results", "write_results"]
