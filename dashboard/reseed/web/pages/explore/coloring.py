"""The menu of what to colour the map by. It can hold every gene, so it is sent only when the rows change."""

from dash import html

from reseed.present.contract.keys import STUDY
from reseed.present.scenes import color_choices
from reseed.space import columns_of
from reseed.web.layout.controls import options, select
from reseed.web.layout.panel import Reply, panel
from reseed.web.state.visit import Visit

_SEARCHED_FROM = 15  # choices


@panel("color-word", keys=STUDY, refuse=lambda error: "Colour")
def choices(visit: Visit) -> Reply:
    study = visit.main.study
    offered = options(color_choices([*columns_of(study.space), *study.describer.features.names]))
    menu = {
        "key": "color",
        "options": offered,
        "value": "verdict",
        "searchable": len(offered) >= _SEARCHED_FROM,
    }
    return Reply("Colour", controls={"color": menu})


def layout() -> html.Div:
    return html.Div(
        [html.Label(choices.place(), htmlFor="color"), select("color")], className="control color"
    )
