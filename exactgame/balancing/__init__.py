"""Game balance by restricted play."""
