// Play and scrub the descent that led to a map.
"use strict";
{
  const R = (window.Reseed ??= {});
  const L = (R.lessons ??= {});
  const FRAME_TIME = 90; // milliseconds

  /** The server sends a row for each frame: its step, its cost, and then its map. */
  function unpack(numbers, size) {
    const length = size + 2;
    return Array.from({ length: numbers.length / length }, (_, i) => {
      const row = numbers.subarray(i * length, (i + 1) * length);
      return { step: row[0], cost: row[1], map: R.fitted(row.slice(2)) };
    });
  }

  L.Player = class {
    constructor(element, onDraw) {
      Object.assign(this, { element, onDraw });
      this.button = R.el("button.primary", { onclick: () => (this.#timer ? this.#rest() : this.#play()) });
      const oninput = () => this.#rest(Number(this.slider.value));
      this.slider = R.el("input", { type: "range", "aria-label": "Step", oninput });
      this.text = R.el("output", { "aria-live": "off" });
      R.fill(element, this.button, this.slider, this.text);
      this.#film = new R.Latest(onDraw);
    }

    #film;
    #frames = null;
    #at = 0;
    #timer = null;

    /** The frame to draw in place of the finished map, if there is one. */
    show(panel, step, ask) {
      this.element.hidden = panel.show !== "film";
      if (this.element.hidden) return undefined;
      const { value: frames, error } = this.#film.get([panel], 0, async () =>
        unpack(await ask(), panel.numbers.length),
      );
      if (frames !== this.#frames) this.#stop();
      this.#frames = frames;
      this.button.disabled = this.slider.disabled = !frames;
      this.button.textContent = this.#timer ? "Pause" : "Play";
      if (!frames) return void (this.text.textContent = error ?? "Recording…");

      const last = frames.length - 1;
      const asked = frames.findIndex((frame) => frame.step >= step);
      if (!this.#timer) this.#at = asked < 0 ? last : asked;
      const frame = frames[this.#at];
      Object.assign(this.slider, { max: last, value: this.#at });
      this.slider.setAttribute("aria-valuetext", `step ${frame.step}`);
      const width = (2 * frame.map.scale).toLocaleString("en", { maximumSignificantDigits: 2 });
      this.text.textContent = `step ${frame.step} · cost ${frame.cost.toFixed(2)} · width ${width}`;
      return this.#at === last ? undefined : frame.map;
    }

    #play() {
      if (this.#at === this.#frames.length - 1) this.#at = 0;
      this.#timer = setInterval(() => {
        this.#at += 1;
        if (this.#at === this.#frames.length - 1) this.#rest();
        this.onDraw();
      }, FRAME_TIME);
      this.onDraw();
    }

    #stop() {
      clearInterval(this.#timer);
      this.#timer = null;
    }

    /** Only a frame that is rested on goes into the address: browsers limit how often that may change. */
    #rest(at = this.#at) {
      this.#stop();
      R.view.set({ step: at === this.#frames.length - 1 ? null : this.#frames[at].step }, { replace: true });
      this.onDraw();
    }
  };
}
