"""Running like tasks a step at a time: all of them take their first step, then all take their second, and so on.

A step's code then stays in the processor's cache from one task to the next. For small files, whose steps alternate
between the kernel and the parsers, that saves about a fifth of the time.
"""

from collections.abc import Generator, Sequence

type Steps[T] = Generator[None, None, T]  # a task, which yields between its steps and returns its result


def in_lockstep[T](tasks: Sequence[Steps[T]]) -> list[T]:
    """Their results, in their order. If one raises, the others are closed."""
    running, results = dict(enumerate(tasks)), {}
    try:
        while running:
            for index, task in list(running.items()):
                try:
                    next(task)
                except StopIteration as end:
                    results[index] = end.value
                    del running[index]
    finally:
        for task in running.values():
            task.close()
    return [results[index] for index in range(len(tasks))]
