import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wikimend.repairs.incidents import find_incidents

keys = st.lists(st.tuples(st.integers(0, 40), st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=25)


def groups(rows):
    incidents = find_incidents(np.array(rows))
    return {frozenset(np.flatnonzero(incidents == number).tolist()) for number in incidents}


def test_a_mass_edit_is_one_incident_but_the_same_fix_years_later_is_another():
    mass_edit = [(500_000_000 + 300 * step, 1, step) for step in range(200)]
    assert groups([*mass_edit, (100_000_000, 1, 0)]) == {frozenset(range(200)), frozenset([200])}


def test_one_revision_is_one_incident_whatever_it_fixed():
    assert groups([(7, 1, 1), (7, 2, 2), (8, 3, 3)]) == {frozenset([0, 1]), frozenset([2])}


@given(keys)
def test_the_order_of_rows_does_not_matter(rows):
    assert groups(rows) == {frozenset(len(rows) - 1 - row for row in group) for group in groups(rows[::-1])}
