"""Effects: what a click, a control or a callback can make the page do. A script adds each with `handle`."""

import warnings
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, ValidationError, with_config
from typing_extensions import TypedDict

from reseed.present.contract.declaring import Breach, Keys, Script, adapter
from reseed.present.contract.keys import Local, MapChoice, Record, View


def _of(keys: type[Keys]) -> AfterValidator:
    def declared(change: Mapping[str, Any]) -> Mapping[str, Any]:
        if unknown := change.keys() - keys.declared.keys():
            raise ValueError(f"{keys.__name__} has no key “{min(unknown)}”")
        return change

    return AfterValidator(declared)


ViewChange = Annotated[Mapping[str, Any], _of(View), Script("Change<View>")]
"""None removes a key."""
LocalChange = Annotated[Mapping[str, Any], _of(Local), Script("Change<Local>")]


@with_config(extra="forbid")
class Effects(TypedDict, total=False):
    # The view and the tab
    view: ViewChange
    reset: ViewChange
    """Start afresh with this view."""
    explores: ViewChange
    """Go to Explore with this view."""
    opensData: str
    """Start afresh on this data set."""
    origin: MapChoice | None
    """Give a selection that came without its map the one that Python judged it by."""
    local: LocalChange
    hidesTakeaways: bool
    """This browser remembers it."""
    refresh: bool
    """Every panel asks again."""
    again: int | None
    """For a panel's reply: ask again after so many milliseconds."""

    # The page
    theme: bool
    share: bool
    toast: str
    focuses: str
    reveals: str
    """Scroll to the element with this id."""
    opens: str
    """The dialog with this id."""
    closes: bool
    controls: Annotated[Mapping[str, Record], Script("Record<string, Control>")]
    """Dash's controls by id: see `bind`."""
    store: Record
    """Give Dash's stores these data, by id, which calls their callbacks."""
    resources: Record
    """What scenes would otherwise fetch, by name."""
    searchable: bool
    finds: int
    """Go to this point on the map."""
    table: Annotated[Record, Script("Table")]

    # Files
    showChooser: bool
    showReading: bool
    showsAdded: bool
    """Open the dialog that adds rows."""
    choose: Literal["files", "folder", "labels"]
    reread: Record | None
    """Read the file again with these corrections. None forgets all corrections."""
    reopen: Annotated[Record, Script("{ options: Patch }")]
    forget: str
    """Remove this recent file."""
    lists: Annotated[Mapping[str, str], Script("Facts['listed'][0]")]
    """Put a data set in this browser's menu."""
    upload: str
    """Send a chosen file, and tell the store with this id."""
    readsText: str
    """Put a chosen file's text into the control with this id."""
    download: str
    """An export, as "what.format"."""
    names: Record
    """A change to the visitor's names."""

    # Compare
    changesMap: Annotated[Record, Script("{ seen: Patch[]; place: number; patch: Patch | null }")]
    leavesTwin: bool
    showsSecond: bool
    second: str
    """Open this data set as the second space, or with "" close that."""
    readsSecond: Record
    """Read the file in view with these options, as the second space."""


def checked(effects: Effects) -> Effects:
    """The same effects. A name, a type or a key that is not declared is a `Breach`."""
    try:
        adapter(Effects).validate_python(effects, strict=True)
    except ValidationError as error:
        warnings.warn(str(error), Breach, stacklevel=3)
    return effects
