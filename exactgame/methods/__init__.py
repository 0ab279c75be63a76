"""Hand methods, recorded as steps."""
