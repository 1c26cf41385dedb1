// Play and scrub the descent that led to a lesson's map.
import { el, fill } from "reseed/lib/dom.js";
import { fitted } from "reseed/map/geometry.js";
import { resource } from "reseed/state/resources.js";
import { view } from "reseed/state/view.js";
import { linkedMaps } from "reseed/stage/linked-map.js";
import { drawn, pointsOf, redraw, sceneOf } from "reseed/stage/scenes.js";

const FRAME_TIME = 90; // milliseconds

/** The server sends a row for each frame: its step, its cost, and then its map. @param {Float32Array} numbers @param {number} n */
function unpack(numbers, n) {
  const length = 2 * n + 2;
  return Array.from({ length: numbers.length / length }, (_, i) => {
    const row = numbers.subarray(i * length, (i + 1) * length);
    return { step: row[0], cost: row[1], map: fitted(row.subarray(2)) };
  });
}

export class FilmPlayer {
  /** @type {ReturnType<typeof unpack>} */
  #frames = [];
  #at = 0;
  #timer = 0;
  #button = el("button.primary", { onclick: () => (this.#timer ? this.#rest() : this.#play()) });
  #slider = el("input", {
    type: "range",
    "aria-label": "Step",
    oninput: () => this.#rest(Number(this.#slider.value)),
  });
  #text = el("output", { "aria-live": "off" });

  /** @param {HTMLElement} element @param {string} slot */
  constructor(element, slot) {
    element.hidden = true;
    fill(element, this.#button, this.#slider, this.#text);
    drawn.on(() => {
      const [scene, map] = [sceneOf(slot) ?? {}, linkedMaps.get(slot)];
      const n = pointsOf(scene.points, scene)?.x.length;
      element.hidden = !scene.film;
      const still = this.#show((n && resource(scene.film, (numbers) => unpack(numbers, n))) || []);
      element.classList.toggle("unfinished", Boolean(still));
      if (!map || map.still === still) return;
      map.still = still;
      map.draw();
    });
  }

  /** Returns the frame to draw instead of the finished map, if any. @param {ReturnType<typeof unpack>} frames */
  #show(frames) {
    if (frames !== this.#frames) this.#stop();
    this.#frames = frames;
    this.#button.disabled = this.#slider.disabled = !frames.length;
    this.#button.textContent = this.#timer ? "Pause" : "Play";
    if (!frames.length) return void (this.#text.textContent = "Recording…");
    const last = frames.length - 1;
    const asked = frames.findIndex(({ step }) => step >= (view.get().step ?? Infinity));
    if (!this.#timer) this.#at = asked < 0 ? last : asked;
    const { step, cost, map } = frames[this.#at];
    Object.assign(this.#slider, { max: last, value: this.#at, ariaValueText: `step ${step}` });
    const width = (2 * map.scale).toLocaleString("en", { maximumSignificantDigits: 2 });
    this.#text.textContent = `step ${step} · cost ${cost.toFixed(2)} · width ${width}`;
    return this.#at === last ? undefined : map;
  }

  #play() {
    if (this.#at === this.#frames.length - 1) this.#at = 0;
    this.#timer = setInterval(
      () => (++this.#at === this.#frames.length - 1 ? this.#rest() : redraw()),
      FRAME_TIME,
    );
    redraw();
  }

  #stop() {
    clearInterval(this.#timer);
    this.#timer = 0;
  }

  /** Only a frame that is rested on goes into the address. */
  #rest(at = this.#at) {
    this.#stop();
    view.set({ step: at === this.#frames.length - 1 ? null : this.#frames[at].step }, "replace");
    redraw();
  }
}
