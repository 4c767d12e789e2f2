"""`ulpgate-compare`: whether a change made a kernel slower or wrong. See docs/compare.md."""
