"""Tables: their cells, and the forms in which they are written."""
