import numpy as np
import pytest

from photoevents.analysis.plot_figure import draw
from photoevents.analysis.plot_view import Detection, view_of
from photoevents.detect.auto import Auto
from photoevents.detect.incremental import Analysis, Profile
from photoevents.detect.novelty import novelty
from photoevents.detect.timeline import Timeline


def detection(count, owner=None):
    seconds = np.cumsum(np.random.default_rng(0).lognormal(5, 2.5, count))
    timeline = Timeline(seconds, *np.full((2, count), np.nan), owner)
    analysis = Analysis.of(timeline, Auto())
    return Detection(timeline, analysis.events(Auto()), Auto(), analysis.profile)


def test_a_range_shows_the_values_that_detection_saw():
    whole = detection(300)
    seconds = whole.timeline.seconds
    view = view_of(whole, start=seconds[100], stop=seconds[150])
    assert view.events.tolist() == whole.events[100:150].tolist()
    assert view.levels.tolist() == Auto().levels(seconds)[100:149].tolist()
    assert view.novelties[-1] == pytest.approx(novelty(seconds, view.scales_seconds[-1])[100:149])


def test_of_several_owners_the_busiest_is_shown():
    view = view_of(detection(90, owner=np.minimum(np.arange(90) % 3, 1)))
    assert (len(view.seconds), view.owners) == (60, 2)


def test_a_huge_range_draws_a_bounded_number_of_points():
    figure = draw(view_of(detection(100_000)))
    assert max(image.get_array().size for axes in figure.axes for image in axes.images) <= 500**2
    assert max(len(line.get_xdata()) for axes in figure.axes for line in axes.lines) < 3000


@pytest.mark.parametrize("level", [0, 1, -1])
def test_the_selected_scale_is_one_of_three_matrices(level):
    count = len(Auto().scales_seconds)
    figure = draw(view_of(detection(40)._replace(profile=Profile(level % count, (0.0,) * count))))
    titles = {axes.get_title() for axes in figure.axes[:3]}
    assert len(titles) == 3 and sum("selected" in title for title in titles) == 1
