"""Format 2: an index of photos by the clock that dated them."""

from photoevents_store.clocks import CLOCK_KEY, DATED, OWN_TIME

CLOCKS = (f"CREATE INDEX photos_by_clock ON photos ({CLOCK_KEY}, {OWN_TIME}) WHERE {DATED}",)
