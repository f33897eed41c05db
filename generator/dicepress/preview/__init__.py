"""The site on this computer, following the book as it is saved, and the workbench beside it."""
