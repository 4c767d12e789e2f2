"""The forms that the findings are given in."""
