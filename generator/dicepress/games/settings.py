"""What the rule tables of all mechanics have in common."""

from pydantic import BaseModel, ConfigDict


class RuleSettings(BaseModel):
    """One table of rules.toml. A validator raises ValueError or DicepressError to refuse a value."""

    model_config = ConfigDict(frozen=True, extra="forbid")
