"""Place names and time zones for positions, from GeoNames data in the wheel. Nothing is fetched."""
