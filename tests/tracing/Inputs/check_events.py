"""Holds the trace files of steps.csim against its steps, worked by hand."""
import json
import sys

SECOND = 1e6


def load(path):
    """The events of each type, with the name of its track in each."""
    with open(path) as file:
        events = json.load(file)["traceEvents"]
    names = {e["tid"]: e["args"]["name"] for e in events if e.get("name") == "thread_name"}
    depth = 0
    for event in events:
        event["track"] = names[event["tid"]]
        depth += {"B": 1, "E": -1}.get(event["ph"], 0)
        assert depth == 1 if event["ph"] in "Bsf" else depth == 0, event
    assert depth == 0
    return {kind: [e for e in events if e["ph"] == kind] for kind in "MBXsf"}


def arrow_ends(events):
    return [(e["name"], e["track"], e["ts"] / SECOND) for e in events]


whole, narrow, failed = map(load, sys.argv[1:])

assert [e["args"]["name"] for e in whole["M"] if e["name"] == "process_name"] == ["Clerk", "Boss"]
assert len(whole["B"]) == 13
assert [(e["ts"] / SECOND, e["dur"] / SECOND, e["name"])
        for e in whole["X"] if e["track"] == "Clerk#2"] == [
    (0, 1, "wait for activation"), (1, 1, "wait for grant"), (2, 1, "delay"),
    (3, 7, "wait for timeout")]
assert arrow_ends(whole["s"]) == [("job#1", "Boss#1", 1), ("job#2", "Boss#1", 1)]
assert arrow_ends(whole["f"]) == [("job#2", "Clerk#1", 1), ("job#1", "Clerk#2", 1)]

assert {e["track"] for e in narrow["B"]} == {"Clerk#1", "Clerk#2"}
assert not narrow["s"] and not narrow["f"], "an arrow has only one end"

assert [e["track"] for e in failed["B"]] == ["Clerk#1", "Clerk#2", "Boss#1", "Boss#1"]
