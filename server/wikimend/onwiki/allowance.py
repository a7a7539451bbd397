"""Rations the requests that callers make us send to the wiki."""

import time
from collections.abc import Callable


class Allowance:
    """Refills steadily, up to a minute's worth. A check's cost is known only afterwards, so it may run
    into debt, which has to be waited off."""

    def __init__(self, per_minute: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._per_minute = per_minute
        self._clock = clock
        self._left = float(per_minute)
        self._counted_at = clock()

    @property
    def is_spent(self) -> bool:
        return self._left_now() < 1

    def charge(self, requests: int) -> None:
        self._left, self._counted_at = self._left_now() - requests, self._clock()

    def _left_now(self) -> float:
        refill = (self._clock() - self._counted_at) * self._per_minute / 60
        return min(self._per_minute, self._left + refill)
