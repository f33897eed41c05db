"""Where links and pictures lead."""
