"""Where things go on a page: art, columns, and text from right to left."""
