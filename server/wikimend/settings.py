"""Settings, read from `WIKIMEND_*` environment variables."""

from pathlib import Path
from typing import Any

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict, SettingsError

from wikimend.constraints.settings import ConstraintSettings
from wikimend.errors import WikimendError
from wikimend.gadget_settings import GadgetSettings
from wikimend.repairs.edit_settings import EditSettings
from wikimend.sign_in_settings import SignInSettings
from wikimend.wikibase.page_settings import PageSettings
from wikimend.wikibase.wiki_settings import WikiSettings


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="WIKIMEND_", env_nested_delimiter="__", env_ignore_empty=True
    )

    home: Path = Field(
        default_factory=lambda: user_data_path("wikimend", appauthor=False),
        description="Folder for the database, models and downloads.",
    )
    database_url: SecretStr | None = Field(
        default=None, description="A SQLAlchemy URL. By default, an SQLite file in `home`."
    )
    curator: str = Field(
        default="local",
        min_length=1,
        max_length=255,
        description="Without OAuth, the name under which decisions are recorded.",
    )
    model: Path | None = Field(
        default=None,
        description="Model folder with which the app checks items on demand. "
        "Without one, the gadget shows only what scans have queued.",
    )
    gadget: GadgetSettings = Field(default_factory=GadgetSettings, description="The on-wiki gadget.")
    sign_in: SignInSettings = Field(default_factory=SignInSettings, description="OAuth, or a bot password.")
    wiki: WikiSettings = Field(default_factory=WikiSettings, description="The live wiki.")
    constraints: ConstraintSettings = Field(
        default_factory=ConstraintSettings, description="The ids by which constraints are recognised."
    )
    edits: EditSettings = Field(default_factory=EditSettings, description="How edits are made.")
    pages: PageSettings = Field(default_factory=PageSettings, description="How linked web pages are fetched.")

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            # Pydantic's own text repeats the value, which may be a secret.
            problems = [f"{_variable(problem['loc'])}: {problem['msg']}." for problem in error.errors()]
            raise WikimendError("\n".join(problems)) from None
        except SettingsError as error:
            raise WikimendError(f"A WIKIMEND_ variable cannot be read: {error}.") from None
        if self.sign_in.uses_oauth and self.wiki.is_wikimedia and not self.wiki.contact:
            raise WikimendError(f"Signing in at {self.wiki.host} also needs WIKIMEND_WIKI__CONTACT.")


def _variable(location: tuple[int | str, ...]) -> str:
    return "WIKIMEND_" + "__".join(map(str, location)).upper()
