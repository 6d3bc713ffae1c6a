"""Comparing the sizes of two pictures in pixels. Either may have been turned."""

Size = tuple[int | None, int | None]  # a width and a height, where they are known


def pixels_of(size: Size) -> int:
    """0 if it isn't known."""
    return (size[0] or 0) * (size[1] or 0)


def have_same_shape(one: Size, other: Size) -> bool:
    """Whether one may be the other at some scale, to a pixel or so. So it may if either isn't known."""
    (short, long), (other_short, other_long) = (sorted((size[0] or 0, size[1] or 0)) for size in (one, other))
    return not (short and other_short) or abs(short * other_long - other_short * long) <= 2 * max(long, other_long)


def is_scaled_down(copy: Size, original: Size) -> bool:
    """Whether it is known to have the same shape in fewer pixels."""
    return 0 < pixels_of(copy) < pixels_of(original) and have_same_shape(copy, original)
