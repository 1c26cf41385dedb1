// Shepard plots: for pairs of points, the distance on a map against that in the full space.
"use strict";
{
  const R = (window.Reseed ??= {});
  const C = (R.compare ??= {});
  const ABOUT =
    "Each dot of a Shepard plot is a pair of points, placed by how far apart they are. A thin rising line means " +
    "that a map keeps distances in order. A cloud means that the gaps between its clusters say little.";

  /** A square canvas. Each axis runs from the nearest pair to the furthest. */
  C.shepard = ({ full, map }, size) => {
    const canvas = R.el("canvas");
    const context = R.freshContext(canvas, size, size);
    const [xs, ys] = [full, map].map((values) => {
      const [low, high] = [Math.min(...values), Math.max(...values)];
      return values.map((value) => 3 + ((size - 6) * (value - low)) / (high - low || 1));
    });
    const dot = Math.max(1, size / 110) * (xs.length < 500 ? 2 : 1);
    Object.assign(context, { fillStyle: R.css("accent"), globalAlpha: xs.length < 500 ? 0.7 : 0.3 });
    xs.forEach((x, i) => context.fillRect(x - dot / 2, size - ys[i] - dot / 2, dot, dot));
    return canvas;
  };

  function figure({ name, title, quality }) {
    const caption = R.el("figcaption", null, R.el("b", null, name), ` ${title}`);
    if (!quality.value) return R.el("figure", null, caption, C.pending(quality, "Waiting for the map…"));
    const words = `Rank correlation ${C.score(quality.value.correlation)}`;
    const canvas = C.shepard(quality.value.shepard, 220);
    Object.assign(canvas, { role: "img", ariaLabel: `Shepard plot of ${name}. ${words}` });
    const axes = [
      R.el("span.up", null, "on the map →"),
      canvas,
      R.el("span.across", null, "in the full space →"),
    ];
    return R.el("figure", null, caption, R.el("div", null, axes), R.el("p", null, words));
  }

  C.distancesTab = (element) => {
    const once = R.memo();
    return (cards) => {
      const open = cards.filter(({ study }) => study);
      const sources = open.flatMap(({ title, quality }) => [title, quality.value, quality.error]);
      once([R.css("lit"), ...sources], () => {
        const { info } = cards[0].study;
        const measured = open.find(({ quality }) => quality.value)?.quality.value;
        R.fill(element, [
          R.el(
            "div.compare-column",
            null,
            R.el("h2", null, "Can distances be read from these maps?"),
            R.el("p", null, ABOUT),
          ),
          R.el("div.compare-shepards", null, open.map(figure)),
          R.el(
            "dl.compare-terms",
            null,
            ["recall", "trustworthiness", "correlation"].map((name) =>
              C.MEASURES[name].map((text, i) => R.el(i ? "dd" : "dt", null, text)),
            ),
          ),
          measured &&
            R.el(
              "p.small",
              null,
              `${C.basis(measured, info)} The plots show ${R.count(measured.shepard.full.length)} pairs. The full space is measured by ${C.metricName(info)}.`,
            ),
        ]);
      });
    };
  };
}
