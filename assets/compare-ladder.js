// Which perplexity: the recommendation with its reasons, each rung's scores, and the flow diagram.
"use strict";
{
  const R = (window.Reseed ??= {});
  const C = (R.compare ??= {});

  function table({ rungs, advice }, { info }, current) {
    const names = Object.keys(C.MEASURES).filter((name) => rungs[0][name]);
    const best = (name) => C.score(Math.max(...rungs.map((rung) => rung[name].mean)), name);
    const cell = (rung, name) => {
      const { mean, spread } = rung[name];
      const title = spread === null ? null : `${mean.toFixed(3)} ± ${spread.toFixed(3)} over seeds`;
      const text = C.score(mean, name);
      return R.el("td", { title }, R.el(text === best(name) ? "b" : "span", null, text));
    };
    const line = (rung) => {
      const { perplexity } = rung;
      const advised = advice && perplexity >= advice.low && perplexity <= advice.high;
      const onclick = () => C.change(0, { perplexity, ...(current === null && { method: null }) });
      const options = {
        onclick,
        title: "Show it in map A",
        "aria-pressed": perplexity === current,
        "data-focus": perplexity,
      };
      const star = advised ? R.el("span", { role: "img", "aria-label": "recommended" }, "★") : null;
      const head = R.el("th", { scope: "row" }, R.el("button.quiet", options, `${perplexity}`), star);
      return R.el(
        advised ? "tr.advised" : "tr",
        null,
        head,
        names.map((name) => cell(rung, name)),
      );
    };
    const heads = names.map((name) =>
      R.el("th", { scope: "col", title: C.MEASURES[name][1] }, C.MEASURES[name][0]),
    );
    return R.el("table.compare-ladder", null, [
      R.el("thead", null, R.el("tr", null, R.el("th", { scope: "col" }, info.ladder), heads)),
      R.el("tbody", null, rungs.map(line)),
    ]);
  }

  function advise(answer, study, current, barren) {
    const { ladder, seeds } = study.info;
    if (!answer.value)
      return [
        R.el("h2", null, `Which ${ladder}?`),
        C.pending(answer, "The advice comes when all of map A's sweep is fitted and measured."),
      ];
    const { advice } = answer.value;
    const range = advice && (advice.low === advice.high ? advice.low : `${advice.low} to ${advice.high}`);
    const reasons = advice?.reasons ?? [
      `The sweep has only one ${ladder}: add others under “Rows and sweep”.`,
    ];
    return [
      R.el("h2", null, advice ? `Use ${ladder} ${range}` : `Which ${ladder}?`),
      R.el(
        "ul",
        null,
        reasons.map((reason) => R.el("li", null, reason)),
      ),
      barren && R.el("p.error", null, `With this seed, no ${ladder} gives a trusted cluster.`),
      table(answer.value, study, current),
      R.el(
        "p.small",
        null,
        `Means over ${R.plural(seeds.length, "random start")} of map A's sweep. ${C.basis(answer.value, study.info)}`,
      ),
    ];
  }

  C.ladderTab = (element, redraw) => {
    const [askLadder, askFlow, once] = [
      C.asker("compare/ladder", redraw),
      C.asker("compare/flow", redraw),
      R.memo(),
    ];
    const [top, bottom] = [R.el("div.compare-advice"), R.el("div")];
    const flow = new C.Flow(bottom);
    R.fill(element, top, bottom);
    return ([{ study, stage, key }], chosen) => {
      const swept = C.isSwept(study);
      const answer = swept ? askLadder(study) : {};
      const current = key === "pca" ? null : stage.run.perplexity;
      const flowing = swept
        ? askFlow(study, { run: R.runKey({ ...study.info.home, seed: stage.run.seed }) })
        : {};
      const barren = flowing.value?.rungs.every(({ clusters }) =>
        clusters.every(({ status }) => status !== "trusted"),
      );
      once([study, answer.value, answer.error, current, barren], () =>
        C.refill(top, advise(answer, study, current, barren)),
      );
      flow.show(flowing, chosen?.picked === "twin" ? null : chosen?.rows);
    };
  };
}
