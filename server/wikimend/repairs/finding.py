"""`Finding`: a case on its way from a source of violations into the queue."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from msgspec import Struct

from wikimend.repairs.case import Case
from wikimend.repairs.outlook import Outlook
from wikimend.repairs.repair import Repair


class Finding(Struct, frozen=True):
    case: Case
    statement_ids: tuple[str, ...]  # The statement behind each of the case's triples.
    revision_id: int | None  # Of the first triple's subject, when it was checked.


# Simulates repairs of one finding. `None` marks a repair that changes nothing, or cannot be made.
Simulator: TypeAlias = Callable[[Finding, Sequence[Repair]], list[Outlook | None]]
