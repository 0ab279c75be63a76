"""What pupils write: numbers, strategies, tableaux, and a class's spreadsheet."""
