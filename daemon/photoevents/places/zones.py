"""The time zone at a position."""

from photoevents.places.towns import nearest_town


def zone_at(lat: float, lon: float) -> str | None:
    """The IANA zone of the nearest town, as `Europe/Lisbon`; None far out at sea.

    Within a few kilometres of a zone's border, the nearest town may lie on the other side.
    """
    town = nearest_town(lat, lon)
    return town.zone if town else None
