"""Reading what photo services hand back: zips, Google Takeout and iCloud. Nothing here writes."""
