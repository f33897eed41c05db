"""What the rule tables of all mechanics have in common."""

from pydantic import BaseModel, ConfigDict


class RuleSettings(BaseModel):
    """One table of rules.toml. A validator refuses a value with ValueError or DicepressError."""

    model_config = ConfigDict(frozen=True, extra="forbid")
