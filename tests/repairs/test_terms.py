import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.tiny_data import p, q
from wikimend.repairs import terms

suffixes = st.sampled_from(["", "@en", "@zh-Hans", terms.DECIMAL])


@given(st.text(), suffixes)
def test_a_literal_gives_back_its_text(text, suffix):
    assert terms.split_literal(terms.literal_term(text, suffix)) == (text, suffix)


@given(st.text(), suffixes)
def test_the_ascii_spelling_is_the_same_term(text, suffix):
    term = terms.literal_term(text, suffix)
    spelled = terms.to_ascii(term)
    assert spelled.isascii()
    assert spelled.isprintable()
    assert terms.parse_term(spelled) == terms.parse_term(term) == term


@given(st.text(alphabet='<>"\\@^_:uUD8F0 é\n', max_size=14))
def test_any_text_is_refused_or_settles_on_one_spelling(text):
    try:
        term = terms.parse_term(text)
    except ValueError:
        return
    assert terms.parse_term(term) == term


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        (r'"K\u014Dhei"@mul', '"Kōhei"@mul'),
        (r'"\uD83C\uDFC8"', '"🏈"'),
        (r'"\U0001F3C8"', '"🏈"'),
        (r'"C\\u0041"', r'"C\\u0041"'),
        (r"<http://a.example/\u00E9>", "<http://a.example/é>"),
        (f'"Point(1 2)"{terms.WKT}', f'"POINT(1 2)"{terms.WKT}'),
        ('"Point(1 2)"', '"Point(1 2)"'),
    ],
)
def test_spellings_of_one_term_become_equal(written, expected):
    assert terms.parse_term(written) == expected


@pytest.mark.parametrize("text", ["", "Q42", "?s", '"open', '"a"b"', r'"\uD83C"', r'"\UFFFFFFFF"'])
def test_what_is_no_term_is_refused(text):
    with pytest.raises(ValueError, match=r"N-Triples|surrogate|end of data|chr"):
        terms.parse_term(text)


def test_only_entities_and_predicates_have_ids():
    assert [terms.id_of(term) for term in (q(42), p(31), '"Q42"', terms.statement_term("P1$a"))] == [
        "Q42",
        "P31",
        None,
        None,
    ]
