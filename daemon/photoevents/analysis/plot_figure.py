"""Draws a view after Figures 3 and 4 of Cooper et al. 2003. Importing this needs matplotlib.

Every axis counts photos, not time, as in the paper. However many photos there are, a fixed number of
points is drawn.
"""

import io
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PatchCollection
from matplotlib.colors import ListedColormap
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from photoevents.analysis.plot_view import View, day_of
from photoevents.detect.labels import UNLABELLED, renumber
from photoevents.detect.novelty import time_similarity
from photoevents.detect.timeline import Bools, Ints, labels_from_cuts, run_starts
from photoevents.errors import BadInput
from photoevents.text import counted
from photoevents.times import DAY, HOUR

_MATRIX_PHOTOS, _STRIP_PHOTOS, _MOST_MARKS = 500, 2000, 300
_MOST_REASONS = 70  # side by side
_INK, _FAINT, _ACCENT = "#27496d", "#8a97a6", "#d9480f"
_TREE_COLOURS = ["#dbe5f0", "#9db7d3"]
_SELECTED_COLOURS = ["#ffd8bf", "#f08c54"]
_EVENT_COLOURS = ["#4477aa", "#ccbb44", "#228833", "#ee6677", "#66ccee", "#aa3377"]


def save_plot(view: View, path: Path) -> None:
    """The format is the path's suffix. The file is touched only once the drawing is done."""
    content = io.BytesIO()
    draw(view).savefig(content, format=path.suffix[1:].lower(), dpi=130)
    try:
        path.write_bytes(content.getvalue())
    except OSError as error:
        raise BadInput(f"Cannot write {path}: {error.strerror}.") from error


def draw(view: View) -> Figure:
    """Three similarity matrices, above rows for the novelty, the tree, the events and their reasons."""
    scales = len(view.scales_seconds)
    heights = [3.3, 0.9 + 0.2 * scales, 0.5 + 0.13 * scales, 0.6 if view.labels is None else 0.9, 1.7]
    figure = Figure(figsize=(12, sum(heights) + 2), layout="constrained")
    halves = figure.add_gridspec(2, 1, height_ratios=[heights[0], sum(heights[1:]) + 1.4])
    top, bottom = figure.add_subfigure(halves[0]), figure.add_subfigure(halves[1])
    figure.suptitle(_title(view), x=0.045, ha="left", fontsize=13, fontweight="bold")
    for axes, level in zip(top.subplots(1, 3), _matrix_levels(view), strict=True):
        _draw_similarity(axes, view, level)
    rows = bottom.subplots(4, 1, sharex=True, height_ratios=heights[1:])
    for axes, draw_row in zip(rows, (_draw_novelty, _draw_tree, _draw_events, _draw_reasons), strict=True):
        draw_row(axes, view)
        axes.spines[:].set_visible(False)
        axes.tick_params(length=0, labelsize=8)
    _date_ticks(rows[-1], view)
    return figure


def _title(view: View) -> str:
    days = f"{day_of(view.seconds[0])} to {day_of(view.seconds[-1])}"
    title = f"{days}: {len(view.seconds):,} photos in {counted(len(np.unique(view.events)), 'event')}"
    return title if view.owners == 1 else f"{title}, of the busiest of {view.owners} owners"


def _matrix_levels(view: View) -> list[int]:
    """The selected scale, with a finer and a coarser one where the tree has them."""
    count, selected = len(view.scales_seconds), view.profile.level
    others = [level for level in range(count) if level != selected]
    others.sort(key=lambda level: abs(abs(level - selected) - count // 4))
    return sorted([selected, *others[:2]], reverse=True)


def _draw_similarity(axes: Axes, view: View, level: int) -> None:
    count = len(view.seconds)
    seconds = view.seconds[_spread(count, _MATRIX_PHOTOS)]
    matrix = time_similarity(seconds[:, None] - seconds, view.scales_seconds[level])
    axes.imshow(matrix, cmap="Blues", vmin=0, vmax=1.15, extent=(0, count, count, 0), interpolation="nearest")
    edges = np.append(run_starts(np.diff(view.events) != 0), count)
    if len(edges) <= _MOST_MARKS:
        squares = [Rectangle((at, at), size, size) for at, size in zip(edges, np.diff(edges), strict=False)]
        axes.add_collection(PatchCollection(squares, facecolor="none", edgecolor=_ACCENT, linewidth=0.8))
    selected = level == view.profile.level
    title = f"Similarity at {_duration(view.scales_seconds[level])}{', the selected scale' * selected}"
    axes.set_title(title, fontsize=10, color=_ACCENT if selected else "black")
    axes.locator_params(integer=True, nbins=4)
    axes.ticklabel_format(style="plain")
    axes.tick_params(length=2, labelsize=8, colors=_FAINT)
    axes.spines[:].set_color(_FAINT)


def _draw_novelty(axes: Axes, view: View) -> None:
    # Each point is the highest of its gaps, so that no peak is lost in a long range.
    starts = np.unique(np.linspace(0, len(view.levels), _STRIP_PHOTOS, endpoint=False).astype(int))
    places = np.concatenate(([0], starts + 1, [len(view.seconds)]))
    for level, scores in enumerate(view.novelties):
        colour, floor = _ACCENT if level == view.profile.level else _INK, level + 1
        curve = floor - 0.92 * np.pad(np.maximum.reduceat(scores, starts), 1, mode="edge")
        axes.fill_between(places, floor, curve, color=colour, alpha=0.25, linewidth=0)
        axes.plot(places, curve, color=colour, linewidth=0.6)
        if len(new := np.flatnonzero(view.levels == level)) <= _MOST_MARKS:
            axes.plot(new + 1, floor - 0.92 * scores[new], ".", color=colour, markersize=4)
    _scale_ticks(axes, view, "Novelty at each scale. A dot is the coarsest scale at which a gap peaks")


def _draw_tree(axes: Axes, view: View) -> None:
    for level in range(len(view.scales_seconds)):
        colours = _SELECTED_COLOURS if level == view.profile.level else _TREE_COLOURS
        _draw_strip(axes, level, _runs(view.tree[level]) % 2, colours)
    _scale_ticks(axes, view, "The tree of strengths: each cut keeps the boundaries of those above it")
    right = axes.secondary_yaxis("right")
    labels = [f"{confidence:.3f}" for confidence in view.profile.confidence]
    right.set_yticks(np.arange(len(labels)) + 0.5, labels)
    right.set_ylabel("Confidence", fontsize=8, color=_FAINT)
    right.tick_params(length=0, labelsize=8, colors=_FAINT)
    right.spines[:].set_visible(False)


def _draw_events(axes: Axes, view: View) -> None:
    strips = {"Events": view.events, "Parts": view.parts} | ({} if view.labels is None else {"Labelled": view.labels})
    for row, labels in enumerate(strips.values()):
        runs = _runs(np.diff(labels) != 0) % len(_EVENT_COLOURS)
        unlabelled = labels[_spread(len(labels), _STRIP_PHOTOS)] == UNLABELLED
        _draw_strip(axes, row, np.ma.masked_where(unlabelled, runs), _EVENT_COLOURS)
    axes.set_yticks(np.arange(len(strips)) + 0.5, list(strips))
    axes.set_ylim(len(strips), 0)
    axes.set_title("The chosen cut: one colour for each event, and for each part", loc="left", fontsize=10)


def _draw_reasons(axes: Axes, view: View) -> None:
    """Where boundaries are too close to label them all, the strongest are labelled."""
    room = len(view.seconds) / _MOST_REASONS
    labelled: list[int] = []
    for gap, words in view.reasons.items():
        if all(abs(gap - other) >= room for other in labelled):
            labelled.append(gap)
            axes.text(gap + 1, 1, words, rotation=90, ha="center", va="top", fontsize=7, color=_INK, clip_on=True)
    axes.set(ylim=(0, 1), yticks=[])
    axes.set_title("Why each event begins", loc="left", fontsize=10)


def _runs(cuts: Bools) -> Ints:
    """Number the runs between cuts, at the photos that a strip shows."""
    return renumber(labels_from_cuts(cuts)[_spread(len(cuts) + 1, _STRIP_PHOTOS)])


def _draw_strip(axes: Axes, row: int, shades: NDArray[np.integer], colours: list[str]) -> None:
    axes.imshow(
        shades[None],
        cmap=ListedColormap(colours),
        vmin=0,
        vmax=len(colours) - 1,
        extent=(0, axes.get_xlim()[1], row + 0.94, row + 0.06),
        aspect="auto",
        interpolation="nearest",
    )


def _scale_ticks(axes: Axes, view: View, title: str) -> None:
    axes.set_yticks(np.arange(len(view.scales_seconds)) + 0.5, [_duration(k) for k in view.scales_seconds])
    axes.get_yticklabels()[view.profile.level].set(color=_ACCENT, fontweight="bold")
    axes.set(xlim=(0, len(view.seconds)), ylim=(len(view.scales_seconds), 0))
    axes.set_title(title, loc="left", fontsize=10)


def _date_ticks(axes: Axes, view: View) -> None:
    photos = _spread(len(view.seconds), 10)
    axes.set_xticks(photos + 0.5, [day_of(seconds) for seconds in view.seconds[photos]])
    axes.tick_params(axis="x", length=3)
    advice = ". For detail, choose a shorter range with --from and --to" * (len(view.seconds) > 2 * _STRIP_PHOTOS)
    axes.set_xlabel(f"Photos in time order, evenly spaced{advice}", fontsize=8, color=_FAINT)


def _spread(count: int, most: int) -> Ints:
    """All of `count` indices, or an even sample of them."""
    shown = min(count, most)
    return (2 * np.arange(shown) + 1) * count // (2 * shown)


def _duration(seconds: float) -> str:
    count, unit = (seconds / HOUR, "h") if seconds < 2 * DAY else (seconds / DAY, "days")
    return f"{round(count, 1 if count < 10 else 0):g} {unit}"
