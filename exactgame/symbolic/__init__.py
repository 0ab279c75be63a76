"""Games with unknown entries or surds."""
