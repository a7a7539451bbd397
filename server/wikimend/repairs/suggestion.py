"""`Suggestion`: a scored repair with the reasons for it."""

from msgspec import Struct

from wikimend.repairs.repair import Repair
from wikimend.repairs.terms import Term


class Evidence(Struct, frozen=True, omit_defaults=True, gc=False):
    """One reason: a message key and its arguments, put into words by whoever shows it.

    An `int` argument is a count, a `float` a share from 0 to 1, and a string a term.
    """

    key: str
    arguments: tuple[int | float | Term, ...] = ()
    revision_ids: tuple[int, ...] = ()  # Past edits that a curator can look at.


class Suggestion(Struct, frozen=True, omit_defaults=True, gc=False):
    repair: Repair
    confidence: float
    evidence: tuple[Evidence, ...] = ()
    calibrated: bool = False  # Whether `confidence` can be read as the chance of being right.
