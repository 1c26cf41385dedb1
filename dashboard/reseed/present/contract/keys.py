"""The keys of the view, and of what a tab knows besides. Links are kept for ever, so a view's keys stay."""

import json
from collections.abc import Mapping, Sequence
from typing import Annotated, Any
from urllib.parse import urlencode

from reseed._util.arrays import Ints
from reseed.present.contract.declaring import Keys, Script, key
from reseed.present.packing import unpack_rows

LINK_VERSION = 2
"""A change to what a link means needs a new number, and a migration in `web/state/old_links.py`."""

Record = dict[str, Any]
MapChoice = Annotated[Mapping[str, Any], Script("Origin")]
"""Names a map, as `Visit.open` takes it."""
Setting = str | int | float | None

_OF_ROWS = ("selection", "zoom", "row")
_OF_SOURCE = (*_OF_ROWS, "inside", "groups")


class View(Keys):
    """All that a visitor has chosen. It lives in their address, and the server keeps none of it."""

    # Which rows are swept, and how
    data: str | None = key(strict=True, text=True, clears=(*_OF_SOURCE, "added"))
    subset: Record | None = key(strict=True, clears=_OF_SOURCE)
    map: str = key("", strict=True, text=True, clears=_OF_SOURCE)
    """A map made elsewhere."""
    against: str | None = key(strict=True, clears=(*_OF_ROWS, "groups"))
    """A second space of the same items. "" closes the one that the server was started with."""
    added: str | None = key(strict=True, text=True, clears=(*_OF_ROWS, "inside"))
    """The data sets of new rows, with commas between. "" takes out those that the server was started with."""
    inside: Sequence[Record] = key((), strict=True, clears=(*_OF_ROWS, "groups"))
    """The selections that were mapped by themselves, each in the map of the one before."""
    metric: str = key("", strict=True, text=True, clears=_OF_ROWS)
    perplexities: Sequence[int | float] = key((), strict=True, clears=_OF_ROWS)
    seeds: Sequence[int] = key((), strict=True, clears=_OF_ROWS)

    # What is listed and picked
    groups: int | None = key()
    """How many groups are listed. Without it, the study's first level is."""
    selection: Annotated[str, Script("number[]")] = key(
        "", strict=True, text=True, clears=("origin", "versus", "row")
    )
    """Packed points, which the scripts hold unpacked."""
    origin: MapChoice = key({})
    """The map in which the selection was picked. Old links lack parts."""
    pane: str | None = key()
    """The open tab of the evidence."""
    versus: str | None = key()
    """The packed rows that the selection is compared with."""

    # The map in view
    method: str = key("tsne", strict=True, text=True)
    perplexity: int | float | None = key(strict=True)
    seed: int | None = key(strict=True)
    tuning: Record = key({}, strict=True)
    color: str = key("verdict", strict=True, text=True)
    clumps: bool | None = key()
    """Whether the clumps that only this map draws are unfolded."""
    zoom: Annotated[Record, Script("Record<string, Zoom | number>")] = key({})
    """By slot. A number is a point, which stays in the middle from map to map."""
    shown: str | None = key()
    """In a report, the key of the map in view."""

    # Explore
    table: bool = key(False)
    """Whether the drawer of rows is open."""
    row: int | None = key()
    """The point whose row and neighbours are open."""
    suspects: str = key("", strict=True)
    """The column whose suggested labels the table shows."""
    breakdown: str | None = key(clears=("period",))
    """The column by which the drawer counts the groups, while it does not show the rows."""
    period: str | None = key()
    shares: str | None = key()
    """Whether those counts are shares of each "column" or of each "group"."""

    # Compare
    maps: Annotated[Sequence[Any], Script("Origin[]")] = key(())
    twin: bool = key(False)
    tab: str | None = key()
    column: str | None = key()
    """The column whose labels are judged, there and on Explore."""
    largeFlow: bool | None = key(strict=True)

    # Words, which takes what is left out from its worked examples
    word: Setting = key(strict=True)
    analogy: Setting = key(strict=True)
    exclude: bool = key(True, strict=True)
    matrix: Setting = key(strict=True)
    x: Setting = key(strict=True)
    y: Setting = key(strict=True)
    plot: Setting = key(strict=True)
    phrase: Setting = key(strict=True)
    sentences: Setting | Record = key(strict=True)
    """A record stands for a text that is too long for a link: see the tab's `long`."""

    # Lessons
    focus: int | None = key()
    """The map whose verdicts are shown."""
    point: int = key(0, strict=True)
    step: int | None = key()
    """Where a film is paused."""
    game: int = key(0, strict=True)
    card: int = key(0, strict=True)
    guesses: Sequence[str] = key((), strict=True)

    # The settings for which a lesson may have a control, besides those of the map in view
    set: str | None = key(strict=True)
    words: Setting = key(strict=True)
    show: Setting = key(strict=True)
    smooth: Setting = key(strict=True)
    steps: Setting = key(strict=True)
    theta: Setting = key(strict=True)
    points: Setting = key(strict=True)
    clusters: Setting = key(strict=True)
    dimensions: Setting = key(strict=True)
    noise: Setting = key(strict=True)
    ratio: Setting = key(strict=True)
    deal: Setting = key(strict=True)

    @property
    def selected(self) -> Ints | None:
        """The selection, as rising point numbers."""
        return unpack_rows(self.selection) if self.selection else None


class Local(Keys):
    """What a browser's tab knows besides the view, and keeps out of the address."""

    visitor: str = key("", strict=True)
    tabName: str = key("", strict=True)
    progress: Any = key()
    """Changes whenever the sweep has finished another map."""
    paused: Sequence[str] | None = key(strict=True)
    """The studies and maps for which Cancel holds."""
    problem: str | None = key()
    scenes: Annotated[Record, Script("Record<string, Scene>")] = key({})
    """What each slot's map draws."""
    nearest: Sequence[int] | None = key()
    """The open row's point, and then its neighbours."""
    pictureFaults: Any = key()
    colors: Record = key({})
    """The theme's, which Plotly's figures cannot read from CSS."""
    find: str = key("", strict=True)
    long: str | None = key(strict=True)
    """The sentences on the Words page, if they are too long for a link."""
    hideTakeaways: bool = key(False, strict=True)

    # Dialogs
    about: int | None = key()
    """What the dialog that opens next is for, such as a map's place on Compare."""
    exporting: str = key("", strict=True)
    """The slot whose map is exported."""
    exportedBy: Record = key({})
    """For each export that is about one column, the one that was chosen."""
    reviewing: str | None = key()
    reviewPage: int = key(0)
    reading: Record = key({}, strict=True)
    """How the data set in view was read, and what came of reading it again."""
    refused: Record = key({}, strict=True)
    """The last attempt to read a file, if it failed."""
    known: Sequence[Record] = key((), strict=True)
    """This browser's data sets, which may be a second space."""
    unpaired: str = key("", strict=True)
    """Why the last second space was refused."""


ROWS = tuple(name for name, one in View.declared.items() if "selection" in one.clears)
"""The keys that say which rows are swept, and how. With the selection, they go from page to page."""
MAP = (*ROWS, "method", "tuning", "perplexity", "seed")
"""The keys that name the map on Explore."""
STUDY = (*MAP, "-perplexity", "-seed")
"""For a panel there that is the same for every map of the sweep."""
SELECTION = ("selection", "origin")
IDENTITY = ("visitor", "tabName")
"""The keys of the tab that go with every question."""
PROGRESS = "progress"


def fragment(view: Mapping[str, Any]) -> str:
    """The end of a link to a view, as `assets/state/link.js` writes it."""
    values = {
        name: value if View.declared[name].text else json.dumps(value, separators=(",", ":"))
        for name, value in view.items()
    }
    return f"#{urlencode({'v': LINK_VERSION} | values)}" if view else ""
