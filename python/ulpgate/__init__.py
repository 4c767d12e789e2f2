"""Analysis of the result files that the `ulpgate` program writes."""
