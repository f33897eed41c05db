"""Tables and charts as values, and their rendering."""
