// What a lesson draws over a map: paths, arrows, a point's links, and Barnes-Hut's cells.
"use strict";
{
  const R = (window.Reseed ??= {});
  const L = (R.lessons ??= {});

  function stroke(context, spots, style) {
    Object.assign(context, style);
    context.beginPath();
    for (const spot of spots) context.lineTo(...spot);
    context.stroke();
  }

  function circle(context, spot, radius) {
    context.beginPath();
    context.arc(...spot, radius, 0, 2 * Math.PI);
  }

  function arrow(context, from, to, label) {
    const angle = Math.atan2(to[1] - from[1], to[0] - from[0]);
    const back = (turn) => [to[0] - 15 * Math.cos(angle + turn), to[1] - 15 * Math.sin(angle + turn)];
    stroke(context, [from, to], { strokeStyle: R.css("text"), lineWidth: 2 });
    stroke(context, [back(-0.35), to, back(0.35)]);
    Object.assign(context, {
      fillStyle: R.css("text"),
      font: `600 14px ${R.css("font")}`,
      textAlign: "center",
    });
    if (label)
      context.fillText(label, ...(Math.cos(angle) < 0 ? [to[0] + 46, to[1] + 8] : [to[0], to[1] - 15]));
  }

  /** One of the words that a map was built around. They are its first rows. */
  function name(context, [x, y], word) {
    Object.assign(context, {
      strokeStyle: R.css("text"),
      fillStyle: R.css("text"),
      lineWidth: 2,
      textAlign: "center",
    });
    circle(context, [x, y], 7);
    context.stroke();
    Object.assign(context, {
      strokeStyle: R.css("surface"),
      lineWidth: 5,
      lineJoin: "round",
      font: `700 15px ${R.css("font")}`,
    });
    context.strokeText(word, x, y - 17);
    context.fillText(word, x, y - 17);
  }

  /** A pull or a neighbour is a solid line, and a push a dashed one. */
  function link(context, from, to, share) {
    const strength = Math.sqrt(Math.abs(share));
    context.setLineDash(share < 0 ? [5, 4] : []);
    const strokeStyle = R.css(share < 0 ? "muted" : "lit");
    stroke(context, [from, to], {
      strokeStyle,
      lineWidth: 0.6 + 3.4 * strength,
      globalAlpha: 0.3 + 0.7 * strength,
    });
  }

  function cell(context, spot, from, [left, bottom, side, x, y, mass]) {
    if (mass === 1)
      return stroke(context, [from, spot(x, y)], {
        strokeStyle: R.css("lit"),
        lineWidth: 0.7,
        globalAlpha: 0.5,
      });
    const corners = [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
      [0, 0],
    ].map(([a, b]) => spot(left + a * side, bottom + b * side));
    stroke(context, corners, { strokeStyle: R.css("muted"), lineWidth: 1, globalAlpha: 0.8 });
    stroke(context, [from, spot(x, y)], { strokeStyle: R.css("lit"), globalAlpha: 0.5 });
    Object.assign(context, {
      globalAlpha: 1,
      fillStyle: R.css("text"),
      font: `600 11px ${R.css("font")}`,
      textAlign: "center",
    });
    circle(context, spot(x, y), mass < 10 ? 2.5 : 8 + Math.log10(mass));
    context.fill();
    context.fillStyle = R.css("surface");
    if (mass >= 10) context.fillText(mass, ...spot(x, y));
  }

  L.decorate = (context, { toX, toY }, { show, point, labels, named, drawing }, map) => {
    const at = (row) => [toX(map.x[row]), toY(map.y[row])];
    const spot = (a, b) => map.place(a, b).map((value, axis) => (axis ? toY : toX)(value));
    context.save();
    for (const rows of drawing.paths ?? [])
      stroke(context, rows.map(at), { strokeStyle: R.css("muted"), lineWidth: 1, globalAlpha: 0.6 });
    if (show === "arrows") map.x.forEach((_, row) => arrow(context, spot(0, 0), at(row), labels?.[row]));
    for (const [row, share] of drawing.lines ?? []) link(context, at(point), at(row), share);
    for (const numbers of drawing.cells ?? []) cell(context, spot, at(point), numbers);
    context.setLineDash([]);
    Object.assign(context, {
      globalAlpha: 1,
      strokeStyle: R.css("text"),
      fillStyle: R.css("lit"),
      lineWidth: 1.5,
    });
    if (drawing.radius) {
      circle(context, at(point), toX(drawing.radius / map.scale) - toX(0));
      context.stroke();
    }
    if (point !== null) {
      circle(context, at(point), 6);
      context.fill();
      context.stroke();
    }
    for (let row = 0; row < named; row++) name(context, at(row), labels[row]);
    context.restore();
  };
}
