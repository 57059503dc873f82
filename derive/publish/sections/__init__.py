"""One module for each kind of `show` item."""
