"""Following the change feed as a client does."""


def replay(changes):
    """The events that the changes leave, oldest first. Fails where one is missed or repeated."""
    assert [change["seq"] - changes[0]["seq"] for change in changes] == list(range(len(changes)))
    events = {}
    for change in changes:
        if event := change["event"]:
            assert (change["kind"] == "created") == (event["id"] not in events), change
            events[event["id"]] = event
            if change["kind"] == "deleted":
                del events[event["id"]]
    return sorted(events.values(), key=lambda event: (event["start"], event["id"]))
