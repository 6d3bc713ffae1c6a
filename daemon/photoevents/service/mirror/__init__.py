"""From a changed timeline to events, and to folders that mirror them. `stages` gives the order."""
