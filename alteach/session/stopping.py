from typing import Any


class Stability: ...


def stability(job: Any, now: Any) -> Stability:
    raise NotImplementedError
