import bz2
import gzip
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.history.wiki_history import export_xml, page_xml, revision_xml
from tests.shared_data import shared
from wikimend.errors import WikimendError
from wikimend.wikibase.entities import decode_entity
from wikimend.wikibase.history import exports
from wikimend.wikibase.history.exports import ExportReader
from wikimend.wikibase.history.revision import Revision

ITEM = '{"type":"item","id":"Q1","labels":{"fr":{"language":"fr","value":"Zoé & <co>"}}}'
LONG_HISTORY = export_xml(page_xml("Q1", *(revision_xml(n, ITEM, n - 1) for n in range(1, 41)))).encode()


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("exports") / "history.xml"

    def read(content):
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        reader = ExportReader(path)
        return list(reader), reader.damage

    return read


def in_two_streams(pack):
    return lambda data: pack(data[:500]) + pack(data[500:])


@pytest.mark.parametrize(
    "pack",
    [
        bytes,
        gzip.compress,
        bz2.compress,
        in_two_streams(gzip.compress),
        in_two_streams(bz2.compress),
        lambda data: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n"),
        lambda data: data.decode().encode("utf-16"),
    ],
)
def test_every_way_of_saving_gives_the_same_revisions(read, pack):
    revisions, damage = read(pack(LONG_HISTORY))
    assert damage is None
    assert revisions == [
        Revision("Q1", n, n - 1 or None, "2024-05-01T10:00:00Z", "", ITEM.encode()) for n in range(1, 41)
    ]


def test_only_entity_pages_are_read(read):
    revisions, _ = read(
        export_xml(
            page_xml("Talk:Q1", revision_xml(1, ITEM, model="wikitext")),
            page_xml("Item:Q1", revision_xml(2, ITEM)),
            page_xml("Eigenschaft:P31", revision_xml(3, "{}", model="wikibase-property")),
            page_xml("User:Editor/common.js", revision_xml(4, "{}", model="javascript")),
        )
    )
    assert [(each.entity_id, each.id) for each in revisions] == [("Q1", 2), ("P31", 3)]


def test_hidden_text_is_absent_and_not_taken_from_the_revision_before(read):
    revisions, _ = read(export_xml(page_xml("Q1", revision_xml(1, ITEM), revision_xml(2, None, 1))))
    assert [each.content for each in revisions] == [ITEM.encode(), None]


def test_another_slot_is_not_taken_for_the_entity(read):
    slot = "<content><role>other</role><model>wikitext</model><text>hello</text></content></revision>"
    revisions, _ = read(export_xml(page_xml("Q1", revision_xml(1, ITEM).replace("</revision>", slot))))
    assert [each.content for each in revisions] == [ITEM.encode()]


@given(st.integers(100, len(LONG_HISTORY) - 2))
def test_a_cut_keeps_every_whole_revision_and_names_its_line(read, length):
    kept = LONG_HISTORY[:length]
    revisions, damage = read(kept)
    assert len(revisions) == kept.count(b"</revision>")
    assert "breaks off" in damage.cause
    assert damage.line == kept.count(b"\n") + 1


def test_a_cut_gzip_file_keeps_what_was_read(read):
    packed = gzip.compress(LONG_HISTORY, compresslevel=0)
    revisions, damage = read(packed[: len(packed) // 2])
    assert 15 < len(revisions) < 21
    assert "breaks off" in damage.cause


@given(
    st.sampled_from([bytes, gzip.compress, bz2.compress]),
    st.floats(0, 1, exclude_max=True),
    st.binary(min_size=1),
)
def test_damage_anywhere_is_reported_or_refused_but_never_crashes(read, pack, where, noise):
    packed = pack(LONG_HISTORY)
    position = int(where * len(packed))
    try:
        revisions, _ = read(packed[:position] + noise + packed[position + 1 :])
    except WikimendError:
        return
    assert len(revisions) <= 40


@pytest.mark.parametrize(
    "declaration", ['<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">', '<!ENTITY b SYSTEM "own.txt">']
)
def test_entity_declarations_are_refused(read, declaration):
    with pytest.raises(WikimendError, match="DOCTYPE"):
        read(f"<!DOCTYPE mediawiki [{declaration}]><mediawiki>&b;</mediawiki>")


@pytest.mark.parametrize("content", ["", "[\n{}\n]", "<!DOCTYPE html><html></html>", "<feed/>", "7z\xbc\xaf"])
def test_other_files_are_refused(read, content):
    with pytest.raises(WikimendError, match="not a MediaWiki XML export"):
        read(content)


def test_the_2014_format_is_refused_by_name(read):
    old = json.dumps({"label": {"en": "a thing"}, "links": [], "entity": ["item", 1]})
    with pytest.raises(WikimendError, match="2014 format"):
        read(export_xml(page_xml("Q1", revision_xml(1, old))))


def test_reading_stops_at_the_limits(read, monkeypatch):
    monkeypatch.setattr(exports, "MAX_ELEMENT_BYTES", 1 << 20)
    revisions, damage = read(
        export_xml(page_xml("Q1", revision_xml(1, ITEM), revision_xml(2, "x" * (2 << 20))))
    )
    assert (len(revisions), "over 1 MB" in damage.cause) == (1, True)
    assert "nested too deeply" in read("<mediawiki>" + "<a>" * 1000)[1].cause


def test_a_long_page_is_not_held_in_memory(tmp_path):
    path = tmp_path / "long.xml"
    path.write_text(export_xml(page_xml("Q1", *(revision_xml(n, "x" * 10_000) for n in range(1, 2001)))))
    tracemalloc.start()
    count = sum(1 for _ in ExportReader(path))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 2000
    assert peak < path.stat().st_size / 10


@pytest.mark.parametrize(("item", "count"), [("Q28300019", 64), ("Q99838137", 4)])
def test_real_exports_are_read(item, count):
    reader = ExportReader(shared(f"wikidata/history/history-{item}.xml.gz"))
    revisions = list(reader)
    assert reader.damage is None
    assert [decode_entity(each.content).id for each in revisions] == [item] * count
    assert [each.parent_id for each in revisions] == [None, *(each.id for each in revisions[:-1])]


def test_the_real_2014_dump_is_refused_by_name():
    with pytest.raises(WikimendError, match="2014 format"):
        list(ExportReader(shared("wikidata/history/daily-dump-2014-02-20.xml.gz")))
