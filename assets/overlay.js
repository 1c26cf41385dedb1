// What is drawn over a large map's points: outlines, the selection, and labels that do not collide.
// A frame is {width, height, toX, toY}, which place a map's coordinates on the screen.
"use strict";
{
  const R = (window.Reseed ??= {});
  const MARGIN = 7;
  const FULL_SIZE = 560; // pixels
  const MOST_LABELS = 220;
  const MOST_TRIES = 2500;
  const MOST_RINGED = 1000; // selected points
  const MARKS = { trusted: "✓", flagged: "!", checking: "…" };
  const hulls = new WeakMap();

  /** Dots shrink as points grow many, and on a map that does not fill the page. */
  R.dotSize = (n, { width, height }) => {
    const full = Math.max(2, Math.min(9, 190 / Math.sqrt(n)));
    return Math.max(Math.min(full, 3.5), full * Math.min(1, Math.min(width, height) / FULL_SIZE));
  };

  function outline(map, cluster, frame) {
    if (hulls.get(cluster)?.map !== map) hulls.set(cluster, { map, corners: R.hull(map, cluster.members) });
    const corners = hulls.get(cluster).corners.map(([x, y]) => [frame.toX(x), frame.toY(y)]);
    return { cluster, corners, path: R.padded(corners, MARGIN) };
  }

  function drawOutlines(context, outlines, mode) {
    for (const { cluster, path } of outlines) {
      const trusted = cluster.status === "trusted";
      context.strokeStyle = context.fillStyle = R.clusterColor(cluster, mode);
      context.setLineDash(trusted ? [] : cluster.status === "flagged" ? [5, 4] : [1, 4]);
      context.lineWidth = trusted ? 1.5 : 1;
      context.globalAlpha = trusted ? 0.9 : 0.7;
      context.stroke(path);
      context.globalAlpha = 0.09;
      if (trusted) context.fill(path);
    }
    context.globalAlpha = 1;
    context.setLineDash([]);
  }

  function drawSelection(context, { map, selection }, frame) {
    context.globalAlpha = 0.62;
    context.fillStyle = R.css("surface");
    context.fillRect(0, 0, frame.width, frame.height);
    context.globalAlpha = 1;
    context.fillStyle = R.css("lit");
    context.strokeStyle = R.css("surface");
    context.lineWidth = 1;
    const radius = R.dotSize(map.x.length, frame) / 2 + (selection.length < 300 ? 1.2 : 0.3);
    if (selection.length > MOST_RINGED) {
      const layer = { points: selection, color: R.css("lit"), size: 2 * radius };
      return context.drawImage(
        R.drawDots(R.el("canvas"), map, frame, [layer]),
        0,
        0,
        frame.width,
        frame.height,
      );
    }
    for (const point of selection) {
      const [x, y] = [frame.toX(map.x[point]), frame.toY(map.y[point])];
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
      if (radius > 2) context.stroke();
    }
  }

  /** Name tags above or below their outlines, clear of lit points. Sets `tag` on each outline that gets one. */
  function drawTags(context, outlines, scene, frame, room) {
    const { map, selection } = scene;
    const every = Math.ceil((selection?.length ?? 0) / MOST_RINGED);
    const lit = (selection ?? [])
      .filter((_, i) => i % every === 0)
      .map((point) => [frame.toX(map.x[point]), frame.toY(map.y[point])]);
    const rank = ({ cluster }) => (cluster === scene.chosen ? 0 : cluster.status === "trusted" ? 1 : 2);
    for (const item of [...outlines].sort((a, b) => rank(a) - rank(b))) {
      const { cluster, corners } = item;
      const strong = rank(item) < 2;
      const named = strong || (scene.label && outlines.length <= 12);
      if (scene.selection?.length && cluster !== scene.chosen && !strong) continue;
      context.font = `${strong ? 600 : 500} 12px ${R.css("font")}`;
      const text = named ? `${MARKS[cluster.status]} ${R.shorten(cluster.name, 28)}` : MARKS[cluster.status];
      const [xs, ys] = [corners.map(([x]) => x), corners.map(([, y]) => y)];
      const [w, h] = [Math.max(16, context.measureText(text).width + 12), named ? 19 : 16];
      const [left, right, top, bottom] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
      const peak = corners[ys.indexOf(top)][0];
      const places = named
        ? [top - h - 5, bottom + 5].flatMap((y) =>
            [(left + right - w) / 2, left, right - w].map((x) => [x, y]),
          )
        : [[peak - w / 2, top - MARGIN - h / 2]];
      const covers = ([x, y]) =>
        cluster !== scene.chosen && lit.some(([a, b]) => a > x && a < x + w && b > y && b < y + h);
      const place = places.find(([x, y]) => !covers([x, y]) && room.claim(x, y, w, h));
      if (!place || cluster.status === "checking") continue;
      item.tag = new Path2D();
      item.tag.roundRect(...place, w, h, h / 2);
      context.globalAlpha = scene.selection?.length && cluster !== scene.chosen ? 0.55 : 0.95;
      context.fillStyle = R.css("surface");
      context.strokeStyle = R.clusterColor(cluster, scene.mode);
      context.lineWidth = 1;
      context.fill(item.tag);
      context.stroke(item.tag);
      context.fillStyle = R.css(strong ? "text" : "muted");
      context.textAlign = "center";
      context.fillText(text, place[0] + w / 2, place[1] + h / 2 + 0.5);
    }
    context.globalAlpha = 1;
  }

  /** Label points, earlier ones first, wherever there is room. Zooming in makes more room. */
  function drawLabels(context, { map, label }, points, frame, room, { color, margin }) {
    context.font = `11.5px ${R.css("font")}`;
    context.textAlign = "left";
    context.lineJoin = "round";
    context.lineWidth = 3;
    context.strokeStyle = R.css("surface");
    context.fillStyle = color;
    let [drawn, tried] = [0, 0];
    for (const point of points) {
      const [x, y] = [frame.toX(map.x[point]), frame.toY(map.y[point])];
      if (x < 0 || y < 0 || x > frame.width || y > frame.height) continue;
      if (++tried > MOST_TRIES || drawn > MOST_LABELS) return;
      const text = R.shorten(label(point), 26);
      const wide = text.match(/[\u2e80-\ud7ff\uff00-\uff60]/g)?.length ?? 0; // Chinese, Japanese, Korean
      if (!room.claim(x + 5, y - 5, 6.2 * text.length + 5.3 * wide, 10, margin)) continue;
      context.strokeText(text, x + 6, y);
      context.fillText(text, x + 6, y);
      drawn += 1;
    }
  }

  /** Returns a function that finds the cluster whose tag, or else whose outline, is at a spot. */
  R.drawOverlay = (canvas, scene, frame) => {
    const context = R.freshContext(canvas, frame.width, frame.height);
    const { map, selection, label } = scene;
    const room = R.room(frame.width, frame.height);
    room.claim(0, 0, frame.width, 36); // the caption and the tools
    const bySize = [...(scene.clusters ?? [])].sort((a, b) => b.members.length - a.members.length);
    const outlines = bySize.map((cluster) => outline(map, cluster, frame));
    context.textBaseline = "middle";
    drawOutlines(context, outlines, scene.mode);
    if (selection?.length) drawSelection(context, scene, frame);
    scene.decorate?.(context, frame);
    drawTags(context, outlines, scene, frame, room);
    if (label && selection?.length) {
      drawLabels(context, scene, selection, frame, room, {
        color: R.css("text"),
        margin: selection.length > 60 ? 12 : 2,
      });
    }
    if (label) {
      context.globalAlpha = selection?.length ? 0.45 : 1;
      drawLabels(context, scene, map.x.keys(), frame, room, { color: R.css("muted"), margin: 12 });
    }
    return (x, y) => {
      const holds = (path) => path && context.isPointInPath(path, x * devicePixelRatio, y * devicePixelRatio);
      const tagged = outlines.find(({ tag }) => holds(tag));
      return { tagged: tagged?.cluster, around: outlines.findLast(({ path }) => holds(path))?.cluster };
    };
  };
}
