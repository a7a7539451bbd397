import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.shared_data import shared
from wikimend.constraints.definition import read_definitions
from wikimend.constraints.patterns import Pattern
from wikimend.constraints.settings import ConstraintSettings
from wikimend.wikibase.dumps import DumpReader


@pytest.mark.parametrize(
    ("pattern", "matching", "other"),
    [
        (r"a|b", "b", "ab"),
        (r"(?i)abc", "ABC", "abd"),
        (r"x(?i)y", "xY", "XY"),
        (r"\p{Lu}\p{Ll}+", "Émile", "émile"),
        (r"\Qa.b\E+", "a.bb", "axb"),
        (r"[\x{410}-\x{44F}]{2}", "Яя", "Ya"),
        (r"(?<twice>\d)\k<twice>\z", "11", "12"),
        (r"[[:alpha:]]++\h\d", "ab 1", "ab1"),
        (r"ab{e}", "ab{e}", "ac"),
        (r"[]{]{2}", "]{", "]"),
        (r"\\Q", "\\Q", "Q"),
    ],
)
def test_pcre_syntax(pattern, matching, other):
    assert Pattern(pattern, 1).matches(matching) is True
    assert Pattern(pattern, 1).matches(other) is False


@pytest.mark.parametrize(
    "pattern",
    ["[0-9", "(", "((a{999}){999}){999}", "a{99999999999}", "(" * 40 + "a" + ")+" * 40, r"\x{zz}", "(" * 999],
)
def test_invalid_or_huge_patterns_are_refused(pattern):
    with pytest.raises(ValueError, match=r"\w"):
        Pattern(pattern, 1)


@given(st.text("ab\\()[]{}|*+?^$Qx19,<>ik:-", max_size=12), st.text("ab1", max_size=5))
def test_any_pattern_is_refused_or_gives_an_answer(pattern, text):
    with suppress(ValueError):
        assert Pattern(pattern, 1).matches(text) in (True, False, None)


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::DeprecationWarning")
def test_real_patterns_compile_wherever_pythons_own_engine_takes_them():
    settings = ConstraintSettings()
    patterns = {
        definition.rule.pattern
        for owner in DumpReader(shared("wikidata/properties-2020-03.ndjson.gz")).entities()
        for definition in read_definitions(owner, settings)
        if definition.type == "format" and definition.rule
    }
    assert len(patterns) > 2000
    for pattern in patterns:
        try:
            Pattern(pattern, 1)
        except ValueError:
            with pytest.raises(re.error):
                re.compile(pattern)


@pytest.mark.parametrize(
    ("source", "good", "bad"),
    [
        (r"[\H]+", "ab", "a b"),
        (r"[^\H]+", " \t", "a"),
        (r"(a)\g1", "aa", "ab"),
        (r"(a)(?:x)(b)\g{-1}\g{-2}", "axbba", "axbab"),
        (r"(?U)a+", "aaa", "b"),
        (r"(?'n'a)\k<n>", "aa", "a"),
        (r"\cA|b", "\x01", "cA"),
        (r"\p{Xan}+", "é1", "-"),
    ],
)
def test_rarer_pcre_syntax(source, good, bad):
    pattern = Pattern(source, 1)
    assert (pattern.matches(good), pattern.matches(bad)) == (True, False)
