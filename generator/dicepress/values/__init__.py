"""What questions work with. A value stays what it is until `display` prints it."""
