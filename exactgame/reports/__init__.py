"""Results and steps become documents."""
