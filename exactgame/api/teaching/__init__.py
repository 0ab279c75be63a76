"""`generate`, `review`, `mark` and `mark_class`. Each half loads only when it is used."""
