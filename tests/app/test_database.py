import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import create_mock_engine

from wikimend.db.connection import open_database
from wikimend.db.tables import metadata
from wikimend.errors import WikimendError
from wikimend.settings import Settings


def test_migration_matches_the_models(engine):
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


@pytest.mark.parametrize(
    ("dialect", "exact_comparison", "times"),
    [("mysql", "COLLATE utf8mb4_bin", len(metadata.tables)), ("postgresql", 'COLLATE "C"', 1)],
)
def test_tables_compare_text_exactly_on_other_databases(dialect, exact_comparison, times):
    statements = []
    mock = create_mock_engine(
        f"{dialect}://", lambda sql, *_: statements.append(str(sql.compile(dialect=mock.dialect)))
    )
    metadata.create_all(mock, checkfirst=False)
    assert "".join(statements).count(exact_comparison) == times


def test_damaged_database_is_named_and_left_alone(tmp_path):
    path = tmp_path / "wikimend.sqlite"
    path.write_text("not a database" * 100)
    with pytest.raises(WikimendError, match=r"wikimend\.sqlite cannot be opened"):
        open_database(Settings(home=tmp_path))
    assert path.read_text() == "not a database" * 100


def test_unusable_url_is_explained_without_its_password():
    with pytest.raises(WikimendError, match="WIKIMEND_DATABASE_URL") as raised:
        open_database(Settings(database_url="nosuchdb://me:secret@localhost/x"))
    assert "secret" not in str(raised.value)
