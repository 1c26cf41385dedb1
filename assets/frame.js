// In the page that `reseed.show` opened: tell Python what is selected.
"use strict";
{
  const R = (window.Reseed ??= {});
  const NAMED = "reseed-frame:";

  // The secret moves to the window's name, which lasts from page to page but is in no link to them.
  const address = new URL(location.href);
  if (address.searchParams.has("frame")) {
    window.name = NAMED + address.searchParams.get("frame");
    address.searchParams.delete("frame");
    history.replaceState(null, "", address);
  }

  let [told, telling] = [null, Promise.resolve()];

  /** One message at a time, so that an earlier selection never arrives last. */
  async function tell() {
    const view = R.view.get();
    const now = { secret: window.name.slice(NAMED.length), view: R.view.study(view), rows: view.selection };
    if (R.same(now, told)) return;
    told = await R.ask("frame", now).then(
      () => now,
      () => null,
    );
  }

  (window.dash_clientside ??= {}).frame = {
    start() {
      if (window.name.startsWith(NAMED)) R.view.watch(() => (telling = telling.then(tell)));
    },
  };
}
