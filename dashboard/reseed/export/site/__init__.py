"""The lessons as a static site, which works from a disk or from any host, and makes no outside request.

    index.html   the contents
    lessons/     a page for each lesson, and its data: one file, or one for each toy or each game
    shared/      the styles and scripts

A browser loads no module and fetches nothing from a disk, so modules and data all come as plain scripts.
"""

import json
import math
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

import htpy as h
from markupsafe import Markup

from reseed._util.memo import Memo
from reseed._util.paths import bundled
from reseed._util.threads import run_all
from reseed._util.watch import Watch, unwatched
from reseed._version import __version__
from reseed.errors import InputError
from reseed.export.site.recording import Recording, as_html
from reseed.lessons import quiz
from reseed.lessons.catalog import catalog
from reseed.lessons.lesson import Lesson
from reseed.lessons.lesson_map import own_study
from reseed.lessons.own_data import OwnLesson
from reseed.lessons.playground import FIRST_TOY, playground
from reseed.lessons.prose import literal
from reseed.lessons.recipe import Data
from reseed.lessons.toys import TOYS
from reseed.maps.cache import MapCache, content_hash
from reseed.present.lessons import controls, text
from reseed.present.lessons.layout import Builder, contents, entries_of, hiding, lesson_page
from reseed.present.level import level_of
from reseed.present.modules import THEME_SCRIPT, as_script, modules_script, styles_of
from reseed.present.panels import evidence
from reseed.present.panels.markup import does
from reseed.study import Study

GAMES = 4
MOST_SETTINGS = 300
"""Of one lesson: the product of the numbers of values that its controls offer."""
_MOST_TEXTS, _FEWEST_POINTS = 1_000, 20  # a lesson about a chosen point has a text for each setting and point
_KEPT_STUDIES = 64
_OWN_PAGE = "course-data"
_ENTRY = "pages/site/site.js"
_STYLES = ("*.css", "map/*.css", "stage/*.css", "pages/lessons/*.css", "pages/site/*.css")
_SHARED = ("icon.svg", "site.css", "modules.js", "plotly.js")
_LEAD = "Every picture and number here was computed ahead by Reseed, so nothing needs a server."
_ALONE = (
    "This page needs the folders “shared” and “lessons” that came with it. "
    "If it is in a zip, unpack the whole zip first."
)
_NOT_HELD = "This link asks for a setting that was not computed ahead. Reseed itself can show it."
_NOT_JUDGED = (
    "These points are lit in every map, but judging a new selection needs a server: open this lesson in "
    "Reseed itself. Here, the clusters that a map draws have their verdicts."
)
Index = dict[str, Any]


class _Page(NamedTuple):
    parts: Mapping[str, Callable[[Recording], Index]]
    """What records each of its data files, by the value of the key `by`. The first is the default."""
    by: str | None = None


class Site:
    """Making one checks the lessons and computes nothing. `files` does the work.

    Args:
        own: A lesson on the lecturer's data, which follows the others.
        only: The names of the pages to make, if not all.
        cache: Where maps are kept for the next time.
    """

    def __init__(
        self, own: OwnLesson | None = None, only: Collection[str] | None = None, cache: MapCache | None = None
    ) -> None:
        found = catalog()
        if found.problems:
            raise InputError(f"{next(iter(found.problems.values()))} Mend that, or the site would lack it.")
        if unknown := [name for name in only or () if name not in entries_of(found.lessons)]:
            known = ", ".join(entries_of(found.lessons))
            raise InputError(f"There is no lesson called “{unknown[0][:40]}”: choose among {known}.")
        lessons: dict[str, Lesson] = {
            name: one for name, one in found.lessons.items() if only is None or name in only
        }
        _check(lessons)
        self._pages = {name: _Page({"": partial(_lesson, name, one)}) for name, one in lessons.items()}
        self._own, self._cache, self._studies = own, cache, Memo[Study](_KEPT_STUDIES)
        if own:
            name = _OWN_PAGE + ".1" * (_OWN_PAGE in map(str.lower, lessons))  # no lesson's name has a dot
            lessons[name], self._pages[name] = own, _Page({"": partial(_own_lesson, own)})
        practice = {
            "playground": _Page({toy: partial(_toy, toy) for toy in (FIRST_TOY, *TOYS)}, "set"),
            "quiz": _Page({str(game): partial(_game, game) for game in range(GAMES)}, "game"),
        }
        self._pages |= {name: page for name, page in practice.items() if only is None or name in only}
        self._entries = {name: one for name, one in entries_of(lessons).items() if name in self._pages}

    @property
    def paths(self) -> list[str]:
        """Of all its files."""
        pages = [f"lessons/{name}.html" for name in self._pages]
        data = [f"lessons/{file}" for file, _ in self._data_files()]
        return ["index.html", *(f"shared/{name}" for name in _SHARED), *pages, *data]

    def files(
        self, threads: int = 1, progress: Callable[[int, int], object] = lambda done, total: None
    ) -> dict[str, bytes]:
        """Their contents by path. `progress` is called with (steps done, steps in all)."""
        made, assets = {}, bundled("assets")

        def record(file: str, make: Callable[[Recording], Index], watch: Watch) -> None:
            recording = Recording(self._study_of, watch)
            pieces = json.dumps(recording.finished(make(recording)), indent=0)
            made[f"lessons/{file}"] = f"reseedData[{json.dumps(file)}] = {pieces};\n".encode()

        # The lecturer's maps may be large, so they are shared out among the threads one by one.
        studies = [self._study_of(data) for data in self._own.data] if self._own else []
        steps = [partial(study.finish, run) for study in studies for run in study.settings.runs()]
        parts = sorted(self._data_files(), key=lambda part: not part[0].startswith(_OWN_PAGE))
        steps += [partial(record, *part) for part in parts]
        if threads > 1:
            run_all(lambda step, watch: step(watch), steps, threads, progress)
        else:  # a pool's thread would keep a server from ending until all the steps were done
            for done, step in enumerate(steps, 1):
                step(unwatched)
                progress(done, len(steps))

        made |= {
            "shared/icon.svg": (assets / "icon.svg").read_bytes(),
            "shared/site.css": styles_of(_STYLES).encode(),
            "shared/modules.js": modules_script(_ENTRY),
            "shared/plotly.js": (files("plotly") / "package_data" / "plotly.min.js").read_bytes(),
        }
        stamps = {path: content_hash(content)[:10] for path, content in made.items()}
        pages = {f"lessons/{name}.html": self._document(name, stamps) for name in self._pages}
        return dict(sorted(made.items())) | pages | {"index.html": self._document("", stamps)}

    def _study_of(self, data: Data) -> Study:
        return self._studies.get(data, lambda: own_study(data, self._cache))

    def _data_files(self) -> Iterator[tuple[str, Callable[[Recording], Index]]]:
        for name, page in self._pages.items():
            yield from ((_file_name(name, value), make) for value, make in page.parts.items())

    def _document(self, name: str, stamps: Mapping[str, str]) -> bytes:
        """`stamps` go into the files' addresses, so that a browser never mixes an old site with a new."""
        root = "../" if name else ""

        def address(page: str) -> str:
            return f"{root}lessons/{page}.html" if page else f"{root}index.html"

        def source(path: str) -> str:
            return f"{root}{path}?{stamps[path]}"

        facts: dict[str, Any] = {"hiding": [as_html(hiding(hidden)) for hidden in (False, True)]}
        if name:
            page, main = self._pages[name], lesson_page(Builder(address), self._entries, name)
            names = {value: _file_name(name, value) for value in page.parts}
            facts = {
                "by": page.by,
                "parts": [[value, file, source(f"lessons/{file}")] for value, file in names.items()],
                "closable": name != "quiz",
                "notHeld": as_html(text.problem(_NOT_HELD)),
                "alone": as_html(text.problem(_ALONE)),
                "notJudged": as_html(evidence.heading("Selection", None), h.p(".sentence")[_NOT_JUDGED]),
            }
        else:
            main = contents(Builder(address), self._entries, _LEAD)
        head = h.head[
            h.meta(charset="utf-8"),
            h.meta(http_equiv="Content-Security-Policy", content="connect-src 'none'"),
            h.meta(name="viewport", content="width=device-width, initial-scale=1"),
            h.meta(name="generator", content=f"Reseed {__version__}"),
            h.title[f"{self._entries[name].title} · Reseed lessons" if name else "Reseed lessons"],
            h.link(rel="icon", href=source("shared/icon.svg")),
            h.script[Markup(THEME_SCRIPT)],
            h.link(rel="stylesheet", href=source("shared/site.css")),
            h.script(src=source("shared/modules.js")),
        ]
        top = h.header(".top")[
            h.a(".brand", href=address(""))[h.img(src=source("shared/icon.svg"), alt=""), "Reseed lessons"],
            h.button("#theme.icon", does(theme=True), aria_label="Switch between light and dark"),
        ]
        library = as_script({"plotly": source("shared/plotly.js")})  # a map loads it after its first picture
        body = h.body(".site")[
            h.p("#alone")[_ALONE],
            h.noscript["The lessons need JavaScript."],
            h.div(".frame")[top, h.div("#page")[main], h.div("#toast", role="status")],
            h.script("#reseed-site", type="application/json")[as_script(facts)],
            bool(name) and h.script("#reseed-facts", type="application/json")[library],
            h.script(type="module")[Markup(f'import "reseed/{_ENTRY}";')],
        ]
        return str(h.html(lang="en")[head, body]).encode(errors="replace")


def _file_name(page: str, value: str) -> str:
    return ".".join(filter(None, [page, value, "js"]))


def _check(lessons: Mapping[str, Lesson]) -> None:
    seen = dict.fromkeys(("playground", "quiz"), "a page of the site")
    for name, lesson in lessons.items():
        if (count := math.prod(map(len, lesson.controls.values()))) > MOST_SETTINGS:
            raise InputError(
                f"{name}.toml: Its controls have {count:,} combinations, and a site holds at most "
                f"{MOST_SETTINGS} for a lesson: offer fewer values."
            )
        if (other := seen.setdefault(name.lower(), name)) != name:
            raise InputError(f"{name}.toml: Some disks cannot tell its name from that of {other}: rename it.")


def _settings(lesson: Lesson, recording: Recording) -> Index:
    """Every combination of the controls. One that cannot be shown says why, as on the live page."""
    combinations, defaults = list(product(*lesson.controls.values())), lesson.choices({})
    states, most_points = list[Any](), max(_FEWEST_POINTS, _MOST_TEXTS // len(combinations))
    recording.board(lesson, defaults, most_points)  # if even this fails, the lecturer must hear of it
    for values in combinations:
        try:
            board = recording.board(lesson, dict(zip(lesson.controls, values, strict=True)), most_points)
            states.append([values, board, {}])
        except InputError as error:
            states.append([values, None, {"lesson-controls": as_html(text.problem(error))}])
    return {"defaults": defaults, "states": states}


def _lesson(name: str, lesson: Lesson, recording: Recording) -> Index:
    try:
        return _settings(lesson, recording)
    except InputError as error:
        raise InputError(f"{name}.toml: {error}") from None


def _toy(toy: str, recording: Recording) -> Index:
    recording.frames_apart = 3
    gallery = {"lesson-gallery": as_html(controls.gallery(toy))}
    return _settings(playground(toy, coarse=True), recording) | {"fills": gallery}


def _own_lesson(lesson: OwnLesson, recording: Recording) -> Index:
    studies = [recording.swept(data) for data in lesson.data]
    own, twin = (level_of(study).headline for study in studies)
    takeaway = (
        f"Taken together, the {len(studies[0].settings.runs())} maps of the data give these groups: “{own}”. "
        f"Those of the twin give “{twin}”.\n\nWhatever the twin's maps draw is t-SNE's own work. Believe a "
        "clump in the data only if it returns at other seeds and perplexities, and a gap sets it apart."
    )
    return _settings(replace(lesson, takeaway=literal(takeaway)), recording)


def _game(game: int, recording: Recording) -> Index:
    """The buttons and the score for every way that a game can go, so the script need know no rule."""
    states = []
    for made in range(quiz.ROUNDS + 1):
        for guesses, card in product(product(quiz.ANSWERS, repeat=made), range(min(made + 1, quiz.ROUNDS))):
            state = quiz.game_at(game, card, guesses)
            fills = {"lesson-controls": as_html(controls.quiz_controls(state, GAMES))}
            states.append([[card, guesses], recording.board(state.lesson, {}, 1, is_quiz=True), fills])
    return {"defaults": {"card": 0, "guesses": []}, "states": states}
