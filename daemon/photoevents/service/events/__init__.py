"""From the timeline to events: their boundaries, their photos and their places."""
