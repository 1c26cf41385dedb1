"""How the tests wait. Answers reach a page in any order, so no test may read it while more are due."""

import functools
import os

from playwright import sync_api

PATIENCE = int(os.environ.get("RESEED_TEST_PATIENCE", 180_000))  # milliseconds; a first run compiles
# `RESEED_TEST_LAG` holds back some of what a page waits for, so that a rare order of events is the usual one.
LATE = """{
  const [ask, frame] = [fetch, requestAnimationFrame], late = (%s);
  window.fetch = (...question) => ask(...question).finally(() => new Promise((go) =>
    setTimeout(go, late(String(question[0]).includes("_dash-") ? "callbacks" : "routes"))));
  const acts = []; // late, but in their order, as a browser promises
  if (late("frames")) window.requestAnimationFrame = (act) =>
    frame((time) => (acts.push(act), setTimeout(() => acts.shift()(time), late("frames"))));
}"""
DELAYS = {
    "routes": "(kind) => kind === 'routes' ? 900 : 0",
    "callbacks": "(kind) => kind === 'callbacks' ? 600 : 0",
    "frames": "(kind) => kind === 'frames' ? 250 : 0",
    "random": "(kind) => (kind === 'frames' ? 200 : 1200) * Math.random() ** 3",
}
LAG = LATE % DELAYS[lag] if (lag := os.environ.get("RESEED_TEST_LAG")) else ""
# A page is at rest after two frames with no request, drawing or panel due. A sweep's polls leave such gaps.
WATCH = (
    LAG
    + """{
  const [frame, cancel, frames] = [requestAnimationFrame, cancelAnimationFrame, new Set()];
  let [requests, begun, rested] = [0, 0, -1];
  for (const [owner, ...names] of [[window, "fetch"], [Response.prototype, "json", "arrayBuffer", "text"]])
    for (const [name, plain] of names.map((name) => [name, owner[name]]))
      owner[name] = function (...given) {
        requests++, begun++;
        return plain.apply(this, given).finally(() => requests--);
      };
  window.requestAnimationFrame = (act) => {
    const id = frame((time) => frames.delete(id) && act(time));
    return begun++, frames.add(id), id;
  };
  window.cancelAnimationFrame = (id) => (frames.delete(id), cancel(id));
  const due = (toPress) =>
    (requests && !toPress && "a request") || (frames.size && "a frame") ||
    (!window.Plotly && document.querySelector("script[src$='/plotly.js']") && "Plotly") ||
    document.querySelector("html:not(.away) [aria-busy=true]:not(dialog:not([open]) *)")?.id;
  // Plotly is a fifth of a page's cost. Until a test asks for it, it is as if still on its way.
  const [append, held] = [Element.prototype.append, []];
  HTMLHeadElement.prototype.append = function (node) {
    window.withPlotly || !node.src?.endsWith("/plotly.js") ? append.call(this, node) : held.push(node);
  };
  window.letPlotlyCome = () => (begun++, append.call(document.head, ...held.splice(0)));
  window.rest = async (patience, toPress) => {
    const start = performance.now();
    const sketched = () => window.withPlotly && !window.Plotly && document.querySelector(".points.sketched");
    for (let quiet = rested === begun && !due() ? 2 : 0; quiet < 2; quiet = due(toPress) ? 0 : quiet + 1) {
      if (performance.now() - start > patience) throw new Error(`The page still waits for ${due(toPress)}.`);
      await new Promise((go) => frame(() => setTimeout(go)));
      if (sketched()) sketched().dispatchEvent(new Event("wheel")); // Plotly starts now, and not in mid-test
    }
    if (!toPress) rested = begun;
  };
}"""
)
REST = f"window.rest?.({PATIENCE})"
# What Playwright answers at once, from the page as it stands.
READS = {
    sync_api.Page: ("evaluate", "inner_text"),
    sync_api.Locator: (
        *("all", "all_inner_texts", "all_text_contents", "bounding_box", "count", "evaluate", "evaluate_all"),
        *("get_attribute", "inner_text", "input_value", "is_checked", "is_visible", "text_content"),
    ),
}
# A control in a panel that is out of date may offer something else. Other requests do not hold these up.
PRESSES = {sync_api.Page: ("click", "select_option"), sync_api.Locator: ("click", "select_option", "check")}
# The state without which an assertion cannot hold.
NEEDS = dict.fromkeys(("to_contain_text", "to_have_text", "to_have_value", "to_have_attribute"), "attached")
NEEDS["to_be_visible"] = "visible"
NEEDS["to_be_in_viewport"] = "attached"

sync_api.expect.set_options(timeout=PATIENCE)


def read_at_rest(patch):
    """A read or a press first waits for its page to rest. A condition on what is not there yet is false."""
    evaluate_now = sync_api.Page.evaluate

    def resting(read, rest=REST):
        @functools.wraps(read)
        def rested(subject, *given, **options):
            evaluate_now(getattr(subject, "page", subject), rest)
            return read(subject, *given, **options)

        return rested

    def until(page, condition, wait=sync_api.Page.wait_for_function, **options):
        guarded = f"""(arg) => {{
          try {{
            const found = ({condition});
            return typeof found === "function" ? found(arg) : found;
          }} catch (error) {{
            if (!(error instanceof TypeError)) throw error;
          }}
        }}"""
        return wait(page, guarded, **options)

    for kind, names in READS.items():
        for name in names:
            patch.setattr(kind, name, resting(getattr(kind, name)))
    for kind, names in PRESSES.items():
        for name in names:
            patch.setattr(kind, name, resting(getattr(kind, name), f"window.rest?.({PATIENCE}, true)"))
    patch.setattr(sync_api.Page, "url", property(resting(sync_api.Page.url.fget)))
    patch.setattr(sync_api.Page, "wait_for_function", until)


class expect:
    """Playwright's `expect`, at less cost.

    While an element is missing, each of its polls describes the whole page, for an error message that is
    seldom needed. That takes the time of the very thread that would bring it. So we first wait for it.
    """

    def __init__(self, subject):
        self._subject = subject

    def __getattr__(self, name):
        def check(*wanted, **options):
            if name in NEEDS and wanted != ([],):
                self._subject.first.wait_for(state=NEEDS[name], timeout=options.get("timeout", PATIENCE))
            getattr(sync_api.expect(self._subject), name)(*wanted, **options)

        return check
