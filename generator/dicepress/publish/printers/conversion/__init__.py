"""A finished PDF made opaque, in the inks and with the boxes that a printer takes."""
