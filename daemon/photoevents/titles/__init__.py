"""Where an event gets a name without being told: from a folder, an album or a calendar."""
