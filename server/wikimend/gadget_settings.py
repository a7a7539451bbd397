"""How much work item pages may ask of the server, and so of the wiki."""

from pydantic import BaseModel, ConfigDict, Field


class GadgetSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    anonymous_checks_per_minute: int = Field(
        default=10,
        ge=0,
        description="Items that each server process reads from the wiki in a minute "
        "for all who are not signed in, together. That includes the Distributed Game.",
    )
    user_checks_per_minute: int = Field(
        default=30, ge=0, description="The same for each signed-in user of the gadget."
    )
