"""`ulpgate-audit`: holds array frameworks against the edge corpus."""
