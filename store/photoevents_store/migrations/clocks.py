"""Format 2: an index of photos by the clock that dated them.

A key stands for one week of one device in one setting. So the devices around a time, and the moments at which each
was used, can be found without reading all the photos that they took.
"""

OWN_TIME = "(seconds + shift_seconds)"  # before any neighbour is considered
WEEK = "printf('%06d', {} / 604800 + 500000)"  # of a time, as text that sorts in order
CLOCK_KEY = f"""({WEEK.format(OWN_TIME)} || printf(' %d %d %d %d%d%d%d%d %s',
    owner, clock, coalesce(recorded_offset_seconds, 1),
    lat IS NULL, old_rules, clock_is_right, shift_seconds != 0, time_source = 'metadata', camera))"""
DATED = "present AND seconds IS NOT NULL"

CLOCKS = (f"CREATE INDEX photos_by_clock ON photos ({CLOCK_KEY}, {OWN_TIME}) WHERE {DATED}",)
