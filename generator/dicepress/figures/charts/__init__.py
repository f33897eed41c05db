"""Charts, drawn by Matplotlib."""
