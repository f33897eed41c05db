"""A page's HTML, made safe and put in one form."""
