"""`ulpgate-report`: one page, or one table, from any number of result files."""
