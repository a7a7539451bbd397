"""Keeps the counts of violations exact as they change, so that no page has to count a large table."""

from collections import Counter
from functools import cache

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from wikimend.curation.standing import Standing
from wikimend.db.schema import FacetRow, PropertyCountRow


class Tally:
    """Collects changes within one `writing` transaction, until `save`."""

    def __init__(self, session: Session, wiki_id: int) -> None:
        self._connection = session.connection()
        self._wiki_id = wiki_id
        self._changes: Counter[tuple[str, int]] = Counter()
        self._facet_id = cache(self._find_or_add_facet)

    def move(
        self, property_id: str, old_facet_id: int | None, constraint_type: str, standing: Standing
    ) -> int:
        """Count a violation under the facet that now fits it, and return that facet's id."""
        facet_id = self._facet_id(standing.status, constraint_type, standing.agreement, standing.band)
        self._changes[property_id, facet_id] += 1
        if old_facet_id is not None:
            self.remove(property_id, old_facet_id)
        return facet_id

    def remove(self, property_id: str, facet_id: int) -> None:
        self._changes[property_id, facet_id] -= 1

    def save(self) -> None:
        changes = [
            {"property": property_id, "facet": facet_id, "change": change}
            for (property_id, facet_id), change in self._changes.items()
            if change
        ]
        if not changes:
            return
        counts = PropertyCountRow
        known = self._connection.execute(
            select(counts.property_id, counts.facet_id).where(
                counts.property_id.in_({property_id for property_id, _ in self._changes}),
                counts.facet_id.in_({facet_id for _, facet_id in self._changes}),
            )
        )
        if new := self._changes.keys() - {tuple(row) for row in known}:
            rows = [{"property_id": name, "facet_id": facet_id, "violations": 0} for name, facet_id in new]
            self._connection.execute(insert(counts), rows)
        self._connection.execute(
            update(counts)
            .where(counts.property_id == bindparam("property"), counts.facet_id == bindparam("facet"))
            .values(violations=counts.violations + bindparam("change")),
            changes,
        )
        self._connection.execute(
            update(FacetRow)
            .where(FacetRow.id == bindparam("facet"))
            .values(violations=FacetRow.violations + bindparam("change")),
            changes,
        )
        self._changes.clear()

    def _find_or_add_facet(self, status: str, constraint_type: str, agreement: str, band: int) -> int:
        facet = {
            "wiki_id": self._wiki_id,
            "status": status,
            "constraint_type": constraint_type,
            "agreement": agreement,
            "band": band,
        }
        find = select(FacetRow.id).filter_by(**facet)
        if (found := self._connection.scalar(find)) is not None:
            return found
        self._connection.execute(insert(FacetRow).values(**facet, violations=0))
        return self._connection.execute(find).scalar_one()
