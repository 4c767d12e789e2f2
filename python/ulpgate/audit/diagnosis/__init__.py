"""Says why an output is wrong, by having the binary judge it again under other readings."""
