"""Files for print on demand: interiors, covers and their preflight."""
