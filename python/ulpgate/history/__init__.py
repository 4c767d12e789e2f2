"""`ulpgate-report --history`: when each case became slower, faster, wrong or right."""
