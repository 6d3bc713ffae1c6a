"""Painted landscapes, for the demo and the screenshot: ridges, water and a sky that follows the hour."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

type Floats = NDArray[np.float64]

# By hour: the top of the sky, the horizon, and the light.
_SKIES = {
    4.0: ("#10173a", "#4a4778", "#e8e6ff"),
    7.0: ("#6683b8", "#ffc9a3", "#fff1d0"),
    10.0: ("#3d86cf", "#d5ecf5", "#ffffff"),
    15.0: ("#2f7cc9", "#e3eeea", "#fffbea"),
    18.0: ("#5b86b5", "#ffd795", "#fff3c4"),
    20.0: ("#463f7d", "#ff8f5e", "#ffe2a0"),
    22.5: ("#141a40", "#8a5480", "#f4e4ee"),
}
# The land's colour, the ridges' height, the shore's place from the top, and how many trees.
LANDS = {
    "mountains": ("#14263a", 0.42, 0.72, 0),
    "forest": ("#0c2e22", 0.24, 1.0, 34),
    "lake": ("#12302e", 0.24, 0.62, 26),
    "coast": ("#3a3230", 0.2, 0.56, 0),
    "dunes": ("#9a4a1c", 0.2, 1.0, 0),
}


def landscape(land: str, hour: float, seed: int, *, size: tuple[int, int] = (720, 480)) -> Image.Image:
    """A picture of one of `LANDS`, at an hour of the day."""
    random = np.random.default_rng(seed)
    colour, height, shore, trees = LANDS[land]
    shore *= random.uniform(0.92, 1.15) if shore < 1 else 1
    zenith, haze, light = _sky_colours(hour)
    x, y = np.linspace(0, size[0] / size[1], size[0]), np.linspace(0, 1, size[1])[:, None]
    pixels = _sky(random, x, y / shore, hour, (zenith, haze, light), shore)
    for depth in (0.25, 0.45, 0.7, 1.0):
        ridge = _ridge(random, x, roughness=0.3 if land == "dunes" else 0.5)
        skyline = shore - height * ((1.25 - depth) * (0.9 + ridge) + 0.25 * (shore > 0.95))
        if land == "coast":
            skyline += height * (x / x[-1] if seed % 2 else 1 - x / x[-1]) * 1.2
        if trees and depth > 0.5:
            skyline = _wooded(random, x, skyline, trees, 0.1 * depth)
        tint = _mix((haze + zenith) / 2, np.array(ImageColor.getrgb(colour), dtype=float), np.array(depth**0.9))
        misty = _mix(tint, haze, np.clip((y - skyline) * 1.6 * (1 - depth), 0, 0.6))
        pixels = _mix(pixels, misty, np.clip((y - skyline) * size[1], 0, 1))
    _flood(random, pixels, int(shore * size[1]), zenith)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def _mix(under: Floats, over: Floats, share: Floats) -> Floats:
    return under + (over - under) * share[..., None]


def _sky_colours(hour: float) -> Floats:
    colours = np.array([[ImageColor.getrgb(colour) for colour in sky] for sky in _SKIES.values()], dtype=float)
    return np.apply_along_axis(lambda levels: np.interp(hour, list(_SKIES), levels), 0, colours)


def _sky(
    random: np.random.Generator, x: Floats, down: Floats, hour: float, colours: tuple[Floats, ...], shore: float
) -> Floats:
    """`down` runs from 0 at the top to 1 at the shore."""
    zenith, haze, light = colours
    sky = _mix(zenith, haze, np.clip(down * 1.5, 0, 1) + 0 * x)
    clouds = sum(_noise(random, (len(x), len(down)), 2**octave) / 1.7**octave for octave in range(1, 6))
    sky = _mix(sky, (light + haze) / 2, np.clip((clouds - random.uniform(0.6, 0.85)) * 2.5, 0, 0.8))
    sun_down = min(0.08 + 0.055 * abs(hour - 13), 0.45) + random.uniform(-0.08, 0.05)
    distance = np.hypot(x - random.uniform(-0.4, 1.4) * x[-1], (down - sun_down) * shore)
    return _mix(sky, light, np.clip(0.7 * np.exp(-distance * 6) + np.clip((0.035 - distance) * 250, 0, 1), 0, 1))


def _noise(random: np.random.Generator, size: tuple[int, int], cells: int) -> Floats:
    grid = Image.fromarray(random.random((cells * 3, cells), dtype=np.float32))
    return np.asarray(grid.resize(size, Image.Resampling.BICUBIC), dtype=float)


def _ridge(random: np.random.Generator, x: Floats, *, roughness: float) -> Floats:
    waves = (
        roughness**octave * np.sin(x * 2.1**octave * random.uniform(2, 4) + random.uniform(0, 7)) for octave in range(7)
    )
    return 0.3 * sum(waves, np.zeros(len(x)))


def _wooded(random: np.random.Generator, x: Floats, skyline: Floats, trees: int, height: float) -> Floats:
    trunks = random.integers(0, len(x), (trees * 2, 1))
    tips = skyline[trunks] - height * random.uniform(0.3, 1, trunks.shape)
    return np.asarray(np.minimum(skyline, (tips + 4 * np.abs(x - x[trunks])).min(axis=0)))


def _flood(random: np.random.Generator, pixels: Floats, shore_row: int, water: Floats) -> None:
    for row in range(shore_row, len(pixels)):
        below = row - shore_row
        mirrored = np.roll(pixels[max(shore_row - 1 - below, 0)], int(random.normal(0, 1 + below / 30)), axis=0)
        pixels[row] = (0.7 * mirrored + 0.22 * water) * random.uniform(0.97, 1.03)
