"""Tasks that take their steps together."""

import pytest

from photoevents.service.reading.lockstep import in_lockstep


def task(name, steps, log):
    try:
        for step in steps:
            log.append(f"{name}{10 // step}")
            yield
        return name
    finally:
        log.append(f"{name} ends")


def test_each_step_is_taken_by_all_before_the_next_and_results_keep_the_order_of_the_tasks():
    log = []
    assert in_lockstep([task("a", [10, 5], log), task("b", [], log), task("c", [10], log)]) == ["a", "b", "c"]
    assert log == ["a1", "b ends", "c1", "a2", "c ends", "a ends"]


def test_a_task_that_raises_has_the_others_clear_up():
    log = []
    tasks = [task("a", [10, 5, 1], log), task("b", [10, 0], log), task("c", [10, 5], log)]
    with pytest.raises(ZeroDivisionError):
        in_lockstep(tasks)
    assert log == ["a1", "b1", "c1", "a2", "b ends", "a ends", "c ends"]
