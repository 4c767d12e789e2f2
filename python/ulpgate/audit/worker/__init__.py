"""Runs alone in the audited environment, so its folder must hold nothing else to import."""
