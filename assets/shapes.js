// Plane geometry for outlines, lassos and labels. A spot is [x, y].
"use strict";
{
  const R = (window.Reseed ??= {});

  /** The convex hull of some of a map's points (Andrew's monotone chain). */
  R.hull = ({ x, y }, points) => {
    const sorted = [...points].sort((a, b) => x[a] - x[b] || y[a] - y[b]);
    const turn = (o, a, b) => (x[a] - x[o]) * (y[b] - y[o]) - (y[a] - y[o]) * (x[b] - x[o]);
    const half = (chain, point) => {
      while (chain.length > 1 && turn(chain.at(-2), chain.at(-1), point) <= 0) chain.pop();
      chain.push(point);
      return chain;
    };
    const corners = [...sorted.reduce(half, []).slice(0, -1), ...sorted.reduceRight(half, []).slice(0, -1)];
    return (corners.length ? corners : sorted).map((point) => [x[point], y[point]]);
  };

  /** A path at a margin around a clockwise (on screen: anticlockwise) convex polygon, with round corners. */
  R.padded = (corners, margin) => {
    const path = new Path2D();
    const normal = ([ax, ay], [bx, by]) => Math.atan2(by - ay, bx - ax) + Math.PI / 2;
    corners.forEach((corner, i) => {
      const [before, after] = [corners.at(i - 1), corners[(i + 1) % corners.length]];
      if (corners.length === 1) path.arc(...corner, margin, 0, 2 * Math.PI);
      else path.arc(...corner, margin, normal(before, corner), normal(corner, after), true);
    });
    path.closePath();
    return path;
  };

  R.isInside = (polygon, x, y) => {
    let inside = false;
    for (let i = 0, j = polygon.length - 1; i < polygon.length; j = i++) {
      const [a, b] = [polygon[i], polygon[j]];
      if (a[1] > y !== b[1] > y && x < ((b[0] - a[0]) * (y - a[1])) / (b[1] - a[1]) + a[0]) inside = !inside;
    }
    return inside;
  };

  /** Room for labels. `claim` takes a box if it is in view and free, and says whether it did. */
  R.room = (width, height) => {
    const CELL = 4;
    const columns = Math.ceil(width / CELL) + 1;
    const taken = new Uint8Array(columns * (Math.ceil(height / CELL) + 1));
    const claim = (left, top, w, h, margin = 0) => {
      if (left < 0 || top < 0 || left + w > width || top + h > height) return false;
      const rows = (pad) => {
        const [from, to] = [Math.max(0, left - pad), Math.min(width, left + w + pad)].map((v) =>
          Math.floor(v / CELL),
        );
        const found = [];
        for (let row = Math.max(0, Math.floor((top - pad) / CELL)); row * CELL <= top + h + pad; row++) {
          found.push(taken.subarray(row * columns + from, row * columns + to + 1));
        }
        return found;
      };
      if (rows(margin).some((cells) => cells.includes(1))) return false;
      for (const cells of rows(0)) cells.fill(1);
      return true;
    };
    return { claim };
  };
}
