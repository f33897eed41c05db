"""How a game plugs in: its settings, its loading and its stored answers."""
