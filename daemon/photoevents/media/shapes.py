"""Comparing the sizes of two pictures in pixels."""

type Size = tuple[int | None, int | None]  # a width and a height, where they are known


def is_scaled_down(copy: Size, original: Size) -> bool:
    """Whether it is known to have the same shape, to a pixel or so, at a smaller size. Either may have been turned."""
    (short, long), (full_short, full_long) = (sorted((size[0] or 0, size[1] or 0)) for size in (copy, original))
    return short > 0 and long < full_long and abs(short * full_long - full_short * long) <= 2 * full_long
