"""What a curator decides about an edit, beyond the repair."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

ItemId = Annotated[str, Field(pattern=r"^Q[1-9][0-9]{0,9}$")]


class EditChoices(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", str_strip_whitespace=True)

    deprecate: bool | None = Field(default=None, description="By default, a statement with references is.")
    reason: ItemId | None = Field(default=None, description="For the deprecation. There is no default.")
    source_url: str | None = Field(default=None, max_length=500, pattern=r'^https?://[^\s<>"\p{C}]+$')
    stated_in: ItemId | None = None
    unit: str | None = Field(default=None, pattern=r"^(1|Q[1-9][0-9]{0,9})$", description="1 means none.")
    precision: float | None = Field(
        default=None, gt=0, le=11, description="Of a date, from 6 (millennium) to 11 (day), or in degrees."
    )
    calendar: Literal["gregorian", "julian"] | None = None
    previewed: str | None = Field(
        default=None,
        max_length=32,
        description="The `seal` of the preview that was shown. Without one, only a plain edit is saved.",
    )

    @property
    def has_source(self) -> bool:
        return bool(self.source_url or self.stated_in)
