"""`Outlook`: what a repair would do to the wiki, as found by simulating it."""

from msgspec import Struct

from wikimend.repairs.case import Constraint
from wikimend.repairs.terms import Term


class SideEffect(Struct, frozen=True):
    """Another constraint whose verdict on an entity would change."""

    entity: Term
    constraint: Constraint


class Outlook(Struct, frozen=True, omit_defaults=True):
    clears: bool | None  # None when the entities at hand cannot tell.
    breaks: tuple[SideEffect, ...] = ()
    mends: tuple[SideEffect, ...] = ()
    deleted_references: int = 0  # References on the statements that the repair deletes.
    value_incomplete: bool = False  # The added value needs a unit or precision, which we do not guess.

    @property
    def is_doubtful(self) -> bool:
        return self.clears is False or bool(self.breaks)
