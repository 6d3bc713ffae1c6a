"""Distances on the Earth, taken as a sphere."""

import numpy as np

from photoevents.detect.timeline import Floats

EARTH_RADIUS_KM = 6371.0

type _Degrees = Floats | float


def distance_km(lat1: _Degrees, lon1: _Degrees, lat2: _Degrees, lon2: _Degrees) -> Floats:
    """The great-circle distance by the haversine formula.

    Arguments are in degrees and broadcast together. The result is NaN where a position is.

    Examples
    --------
    >>> round(float(distance_km(0, 179.5, 0, -179.5)))
    111
    """
    north1, north2 = np.radians(lat1), np.radians(lat2)
    east = np.radians(np.subtract(lon2, lon1))
    haversine = np.sin((north2 - north1) / 2) ** 2 + np.cos(north1) * np.cos(north2) * np.sin(east / 2) ** 2
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.clip(haversine, 0, 1))), dtype=np.float64)
