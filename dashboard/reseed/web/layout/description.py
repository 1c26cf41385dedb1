"""The tab that says what the selection is."""

import htpy as h

from reseed._util.arrays import Ints
from reseed.present.panels.description import description
from reseed.trust.verdict import Cluster
from reseed.web.state.visit import Visit


def what_it_is(
    visit: Visit, cluster: Cluster, against: Ints | None = None, other: str = "the rest"
) -> h.Node:
    """Beside the rest, or beside the points `against`, which are called `other`."""
    live, points = visit.picked.live, cluster.members
    question = "description", points.tobytes(), None if against is None else against.tobytes()
    about = live.remember(question, lambda: live.study.describer.describe(points, against))
    on_explore = visit.page is not None and not visit.page.path
    return description(live.study, live.chosen, about, other=other, colors=on_explore)
