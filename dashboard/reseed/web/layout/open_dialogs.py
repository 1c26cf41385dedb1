"""The Open file and How it was read dialogs. `assets/shell/open.js` sends the files."""

import time
from typing import Any

import htpy as h
from dash import html

from reseed.present.panels.markup import does, plural, shorten
from reseed.present.wording import for_the_page, title_of
from reseed.space.preparation import PREPARATIONS
from reseed.web.layout.controls import attributes, dialog
from reseed.web.layout.panel import Reply, panel, say_nothing
from reseed.web.state.external_maps import UPLOADED
from reseed.web.state.hub import Hub
from reseed.web.state.named import visitor_of
from reseed.web.state.spaces import title_in_menu
from reseed.web.state.spec import field_of, list_of
from reseed.web.state.visit import Visit
from reseed.web.uploads.form import about, corrections_form, form_fields
from reseed.web.uploads.own import browsers_part
from reseed.web.uploads.recent import MOST_BYTES, Entry
from reseed.web.uploads.routes import attempt_of

_MOST_BUTTONS = 6


def buttons() -> list[Any]:
    return [
        html.Button(
            ["How it was read", warning_count.place("count")], id="show-reading", **does(showReading=True)
        ),
        html.Button("Open file", id="open-file", className="needs-uploads", **does(showChooser=True)),
    ]


def layout(hub: Hub) -> list[Any]:
    choose = [
        html.Button("Choose files…", id="open-choose", className="primary", **does(choose="files")),
        html.Button("Choose a folder…", **does(choose="folder")),
    ]
    zone = [
        html.B("Drop your vectors here, or anywhere on the page"),
        html.P("If the labels are in a file of their own, give both at once.", className="muted"),
        html.Div(choose),
    ]
    formats = html.P(
        "GloVe, word2vec, fastText, CSV, TSV, Excel, Parquet, JSON, NumPy, safetensors, AnnData, "
        "a TensorBoard Projector folder, or plain text to embed. Files may be zipped. They go only to this "
        f"Reseed server, up to {hub.uploads.most_bytes / 10**9:g}\u00a0GB at a time.",
        className="muted",
    )
    start = html.Div([html.Div(zone, className="drop-zone"), formats, recent_files.place()], id="open-start")
    work = html.Div([html.Div(id="reading-progress"), reading_refusal.place()], id="reading-work")
    return [
        dialog("open", "Open file", start, html.Div(id="open-progress"), open_refusal.place()),
        dialog("reading", "How it was read", reading.place(), work),
        html.Div("Drop to open", id="drop-veil", **attributes(aria_hidden="true")),
    ]


@panel("recent-files", keys=(), alone=False)
def recent_files(visit: Visit) -> h.Node:
    recent = visit.hub.recent

    def line(entry: Entry) -> h.Element:
        title = " + ".join(filter(None, [entry.title, entry.labels_file]))
        opens = does(reopen=attempt_of(entry))
        facts = [f"{plural(entry.shape[0], 'row')} of {entry.shape[1]:,}"]
        facts += ["corrected"] * bool(browsers_part(entry.options))
        if entry.map_of:
            opens = does(closes=True, explores={"data": entry.map_of, "map": UPLOADED + entry.data})
            facts = [f"a map of {plural(entry.shape[0], 'row')}"]
        if entry.added_to:
            old = recent.find(entry.added_to)
            opens = does(closes=True, explores={"data": entry.added_to, "added": entry.data})
            facts = [plural(entry.shape[0], "new row") + (f" for {shorten(old.title, 30)}" if old else "")]
        facts.append(
            time.strftime("%d %b, %H:%M", time.localtime(recent.last_opened(entry, visitor_of(visit))))
        )
        facts.append(entry.paths[0] if entry.paths else f"{max(0.1, recent.size(entry) / 10**6):,.1f} MB")
        return h.li(data_key=entry.data)[
            h.button(".quiet.file", opens, title=title)[shorten(title, 60)],
            h.span(".muted", title=facts[-1])[" · ".join(facts)],
            h.button(".quiet.icon", does(forget=entry.data), aria_label=f"Remove {shorten(title, 60)}")["×"],
        ]

    entries, where = recent.listed(visitor_of(visit)), "server" if recent.shared else "computer"
    kept = (
        f"Copies of uploads stay on this {where}, up to {MOST_BYTES / 10**9:g}\u00a0GB, so that links "
        "outlive a restart. × deletes a copy, and never your own file or your names."
    )
    return bool(entries) and [h.h3["Recent files"], h.ul[map(line, entries)], h.p(".muted")[kept]]


@panel("reading-count", keys=("data",), refuse=say_nothing, alone=False)
def warning_count(visit: Visit) -> Reply:
    count = len(visit.space.warnings)
    words = bool(count) and [count, h.span(".unseen")[" warning" + "s" * (count > 1)]]
    return Reply(words, lists={"value": visit.data, "label": title_in_menu(visit.space)})


@panel("reading-facts", keys=("data", "reading"), alone=False)
def reading(visit: Visit) -> h.Node:
    """The tab's `reading` has the `origin` from which this browser may have the data read `again`."""
    found, told = about(visit.space), visit.local.reading
    origin = field_of(told, "origin", dict, {})
    warnings = [for_the_page(text, in_dialog=True) for text in found["warnings"]]
    facts = h.section[
        h.dl(".facts")[[[h.dt[heading], h.dd[text]] for heading, text in found["facts"]]],
        bool(warnings) and h.ul(".warnings", aria_label="Warnings")[[h.li[text] for text in warnings]],
        bool(origin.get("alone"))
        and h.div(".offers.needs-uploads")[h.button(does(choose="labels"))["Add a labels file…"]],
    ]
    options = field_of(origin, "options", dict, {})
    form = corrections_form(found["fields"], options) if origin else _flags(found["fields"], visit.hub)
    return [
        bool(told.get("again")) and _outcome(told),
        facts,
        bool(found["fields"]) and h.section(".correcting")[h.h3["Correct a guess"], form],
    ]


def _outcome(told: dict[str, Any]) -> h.Node:
    """It names the earlier choices that were `dropped`, and the parts of the view that were `lost`."""
    dropped = [f"choice of “{title_of(name)}”" for name in list_of(told, "dropped", (str,), 20)]
    gone = [*dropped, *list_of(told, "lost", (str,), 20)]
    return [
        h.p(".done", role="status")["✓ Read again. The page behind shows the result."],
        bool(gone)
        and h.p(".notice", role="status")[f"Reset, as the new reading differs: your {', your '.join(gone)}."],
    ]


def _flags(fields: list[dict[str, Any]], hub: Hub) -> h.Node:
    start = "Drop the file on this page, or start" if hub.uploads.allowed else "Start"
    return [
        h.p(".muted")[
            f"This browser did not send the file, so it cannot have it read again. {start} reseed with:"
        ],
        h.dl(".facts")[[[h.dt[h.code[field["flag"]]], h.dd[field["help"]]] for field in fields]],
    ]


def _refusal(visit: Visit, with_form: bool) -> h.Node:
    """The tab's `refused` has the server's `refusal` of a file, any `choices`, and the `options` tried."""
    refused = visit.local.refused
    if not refused:
        return None
    title, choices = field_of(refused, "title", str, "the file"), list_of(refused, "choices", (str,), 100_000)
    options, was_read = field_of(refused, "options", dict, {}), bool(refused.get("read"))
    can_retry = with_form and not was_read and bool(refused.get("source"))
    fields = [field | {"value": options.get(field["name"], field["value"])} for field in form_fields(None)]
    return [
        h.div(".notice", role="alert", tabindex=-1, autofocus=True)[
            h.b[f"A choice is needed for {title}" if choices else f"Could not open {title}"],
            h.p[field_of(refused, "refusal", str, "")],
            bool(choices) and _choices(field_of(refused, "option", str, ""), choices),
            can_retry and h.div(".offers")[h.button(does(reread={}))["Try again"]],
        ],
        with_form
        and was_read
        and h.details[h.summary["Say how to read it"], corrections_form(fields, options)],
    ]


def _choices(option: str, choices: tuple[str, ...]) -> h.Element:
    text = option == "text_column"
    if len(choices) <= _MOST_BUTTONS:
        ways: h.Node = [h.button(does(reread={option: one}))[_wording(option, one)] for one in choices]
    else:
        ways = h.form(".offers", data_corrects=True)[
            h.select(name=option, aria_label=title_of(option), data_kind="text")[
                [h.option(value=one)[one] for one in choices]
            ],
            h.button["Embed this" if text else "Use this"],
        ]
    return h.div(".offers")[
        ways, text and h.button(does(reread={"corpus": True}))["Train word2vec on the text"]
    ]


def _wording(option: str, choice: str) -> str:
    if option == "prepare":
        return PREPARATIONS.get(choice, choice).capitalize()
    return f"Embed “{shorten(choice, 30)}”" if option == "text_column" else shorten(choice, 50)


@panel("open-refusal", keys=("refused",), alone=False)
def open_refusal(visit: Visit) -> h.Node:
    return _refusal(visit, with_form=True)


@panel("reading-refusal", keys=("refused",), alone=False)
def reading_refusal(visit: Visit) -> h.Node:
    return _refusal(visit, with_form=False)
