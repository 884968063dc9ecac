from typing import Any


def final_model(fit: Any) -> Any:
    raise NotImplementedError
