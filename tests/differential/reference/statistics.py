"""Statistics that keep all they have seen. Levels are polled whenever the clock moves."""
import math
import statistics
from typing import Callable

from reference.kernel import Kernel
from reference.resources import Resource
from reference.state import Calendar

Results = dict[str, float]


def ratio(above: float, below: float) -> float:
    return above / below if below else math.nan


def mean(values: list[float]) -> float:
    return ratio(sum(values), len(values))


class Level:
    def __init__(self, read: Callable[[], float]) -> None:
        self.read = read
        self.spans: list[tuple[float, float]] = []  # Each with its length and the level.

    def area(self, shape: Callable[[float], float] = lambda level: level) -> float:
        return sum(span * shape(level) for span, level in self.spans)

    def results(self) -> Results:
        time, levels = self.area(lambda _: 1), [level for _, level in self.spans]
        average = ratio(self.area(), time)
        variance = ratio(self.area(lambda level: (level - average) ** 2), time)
        return {"mean": average, "sd": math.sqrt(variance),
                "min": min(levels, default=math.nan), "max": max(levels, default=math.nan)}


class Statistics:
    def __init__(self, kernel: Kernel, warm_up: float) -> None:
        self.kernel = kernel
        self.cleared_at = 0.0
        self.levels: list[Level] = []
        self.samples: list[list[float]] = []
        self.reporters: dict[str, Callable[[], Results]] = {}
        self.end_of_warm_up = Calendar([(warm_up, 0)], None)
        kernel.at_advance.append(self.poll)
        if warm_up:
            kernel.calendars.append(self.end_of_warm_up)
            # Choice: it comes ahead of the grants that a calendar brings at the same time.
            kernel.at_change.insert(0, self.follow_calendars)

    def follow_calendars(self, changed: list[Calendar]) -> None:
        if self.end_of_warm_up in changed:
            self.clear()

    def poll(self, span: float) -> None:
        for level in self.levels:
            level.spans.append((span, level.read()))

    def clear(self) -> None:
        self.cleared_at = self.kernel.now
        for level in self.levels:
            level.spans.clear()
        for sample in self.samples:
            sample.clear()

    def level(self, read: Callable[[], float]) -> Level:
        self.levels.append(Level(read))
        return self.levels[-1]

    def report_level(self, name: str, read: Callable[[], float]) -> None:
        self.reporters[name] = self.level(read).results

    def report_sequence(self, name: str, values: list[float]) -> None:
        self.samples.append(values)
        self.reporters[name] = lambda: {
            "mean": mean(values), "sd": statistics.stdev(values) if values[1:] else math.nan,
            "min": min(values, default=math.nan), "max": max(values, default=math.nan),
            "count": len(values), "sum": sum(values),
            "rate": ratio(len(values), self.kernel.now - self.cleared_at)}

    def report_queue(self, name: str, length: Callable[[], int], stays: list[float]) -> None:
        level = self.level(length)
        self.samples.append(stays)
        self.reporters[name] = lambda: {
            "length": level.results()["mean"], "max": level.results()["max"],
            "wait": mean(stays), "count": len(stays)}

    def report_resource(self, name: str, resource: Resource) -> None:
        busy, line = self.level(resource.in_use), self.level(resource.waiting)
        offered = self.level(lambda: max(resource.capacity, resource.in_use()))
        self.samples += [resource.waits, resource.vain_waits]
        self.reporters[name] = lambda: {
            "utilization": ratio(busy.area(), offered.area()), "queue": line.results()["mean"],
            "wait": mean(resource.waits), "abandoned": len(resource.vain_waits),
            "waiting": resource.waiting()}

    def results(self) -> Results:
        return {f"{name}.{part}": value for name, report in self.reporters.items()
                for part, value in report().items()}
