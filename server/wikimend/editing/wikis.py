"""`Editing`: where an edit goes. Practice cases reach only the practice store, and recorded ones nothing."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import Engine

from wikimend.curation.wikis import Wiki
from wikimend.db.schema import WikiRow
from wikimend.errors import WikimendError
from wikimend.settings import Settings
from wikimend.wikibase.knowledge import EditableKnowledgeBase
from wikimend.wikibase.live import LiveKnowledgeBase
from wikimend.wikibase.store import LocalStore
from wikimend.wikibase.transport import WikiError

# The previews of one case's suggestions are asked for together, and share what they read.
_SHARED_READING_SECONDS = 1.5
_WAITED_FOR_TIMEOUT_SECONDS = 15


def practice_store_path(settings: Settings) -> Path:
    return settings.home / "store" / "store.sqlite"


class Editing:
    """Threads may share one. `is_waited_for` says that a person waits, whom lag must not hold up."""

    def __init__(self, engine: Engine, settings: Settings, *, is_waited_for: bool = True) -> None:
        self.engine = engine
        self.settings = settings
        changes: dict[str, object] = {"patience_seconds": 0}  # An edit waits in the database instead.
        if is_waited_for:
            timeout = min(settings.wiki.timeout_seconds, _WAITED_FOR_TIMEOUT_SECONDS)
            changes |= {"maxlag_seconds": None, "timeout_seconds": timeout}
        self.wiki_settings = settings.wiki.model_copy(update=changes)
        self._live: LiveKnowledgeBase | None = None
        self._turn = threading.RLock()
        self._fresh_until = 0.0

    def reaches(self, wiki: WikiRow) -> bool:
        if wiki.kind == "practice":
            return practice_store_path(self.settings).is_file()
        return wiki.kind == "live" and wiki.name == Wiki.live(self.settings.wiki.api_url).name

    @contextmanager
    def knowledge(self, wiki: WikiRow) -> Iterator[EditableKnowledgeBase]:
        """The wiki as it is now."""
        if not self.reaches(wiki):
            raise WikimendError(f"These settings do not lead to the wiki {wiki.name}.")
        if wiki.kind == "practice":
            with LocalStore(practice_store_path(self.settings)) as store:
                yield store
            return
        with self._turn:
            live = self._live = self._live or LiveKnowledgeBase(self.wiki_settings)
            if time.monotonic() > self._fresh_until:
                live.forget_all()
                self._fresh_until = time.monotonic() + _SHARED_READING_SECONDS
            yield live


def check_all_was_read(knowledge: EditableKnowledgeBase) -> None:
    """A look-up that fails says "cannot know". For an edit that is a reason to try later."""
    if isinstance(knowledge, LiveKnowledgeBase) and knowledge.problems:
        raise WikiError(next(iter(knowledge.problems)))
