"""What a lesson is: prose, the settings of its maps, and the controls that change them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from reseed.errors import InputError
from reseed.lessons.recipe import Recipe, recipe_from


class Table(NamedTuple):
    title: str
    rows: Sequence[Sequence[str]]
    """The first row holds the headings."""


@dataclass(frozen=True, eq=False)
class Lesson:
    title: str
    question: str
    takeaway: str
    maps: Sequence[Mapping[str, Any]]
    """Each map's own settings, and perhaps its `title` and `note`."""
    text: str = ""
    source: str = ""
    part: str = "More lessons"
    order: float = 1_000
    settings: Mapping[str, Any] = field(default_factory=dict)
    """What the maps share, and where the controls start."""
    controls: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """The values that a visitor may give to a setting."""
    tables: Sequence[Table] = ()
    folder: Path | None = None
    is_secret: bool = False
    """Whether its true groups and its verdicts are kept back, as in the quiz until the guess."""

    def choices(self, asked: Mapping[str, Any]) -> dict[str, Any]:
        """A value for every control. Only what the lesson offers is ever computed."""
        chosen = {}
        for name, values in self.controls.items():
            value = asked.get(name, self.settings.get(name, values[0]))
            if name == "perplexity" and value == 20 and 20 not in values and 23 in values:
                value = 23  # links of version 1 to `cosine` and `one-hot`, whose sweep has no 20
            if isinstance(value, bool) or value not in values:
                offered = ", ".join(map(str, values))
                raise InputError(f"Here “{name}” can be {offered}, but not {str(value)[:40]}.")
            chosen[name] = values[values.index(value)]
        return chosen

    def recipes(self, choices: Mapping[str, Any]) -> list[Recipe]:
        """A map's own settings come before the visitor's choices, and those before the shared settings."""
        own = [
            {key: value for key, value in one.items() if key not in ("title", "note")} for one in self.maps
        ]
        return [recipe_from({**self.settings, **choices, **settings}, self.folder) for settings in own]
