from typing import Any


class Interval: ...


def estimate(job: Any, now: Any, metric: Any, level: float) -> Interval:
    raise NotImplementedError
