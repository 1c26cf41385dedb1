// The browser's side of a study: it asks for maps, keeps them, and reports each change.
"use strict";
{
  const R = (window.Reseed ??= {});
  const POLL = 200; // milliseconds
  const WATCHED_FROM = 2500; // points; a smaller map is finished before it could be watched
  const REST_PER_POINT = 0.04; // milliseconds between pictures of a fit, whose drawing competes with it
  let visitor;

  R.runKey = ({ perplexity, seed }) => `${perplexity}/${seed}`;

  /** A map as {x, y, z}, centred and scaled alike on all axes to fit in -1..1. `scale` undoes that. */
  R.fitted = (numbers, axes = 2) => {
    const columns = Array.from({ length: axes }, (_, axis) => numbers.filter((_, i) => i % axes === axis));
    const lows = columns.map((column) => column.reduce((a, b) => Math.min(a, b)));
    const highs = columns.map((column) => column.reduce((a, b) => Math.max(a, b)));
    const scale = Math.max(...highs.map((high, axis) => high - lows[axis])) / 2 || 1;
    const [x, y, z] = columns.map((column, axis) =>
      column.map((v) => (v - (lows[axis] + highs[axis]) / 2) / scale),
    );
    return { x, y, z, scale };
  };

  R.Study = class {
    /** `spec` has the keys of `R.view.study`, with `method` and `tuning`. */
    static async open(spec, onChange) {
      return new R.Study(spec, await R.ask("study", spec), onChange);
    }

    constructor(spec, info, onChange) {
      Object.assign(this, { spec, info, onChange });
      this.maps = new Map(); // by key: "30/0", "pca", or a foreign map's
      this.verdicts = new Map(); // by key: {final, clusters}
      this.status = null;
      this.error = null;
      this.paused = false;
      this.focus = null;
      this.converging = null; // {key, map}, while a large map is being fitted
      visitor ??= R.remember("visitor", R.recall("visitor", R.randomName()));
      this.holder = { visitor, ticket: R.randomName() };
      addEventListener("pagehide", this.#release);
    }

    #pending = new Map();
    #polling = false;
    #round = 0; // counts the changes of focus
    #nextPeek = 0;
    #sweep = true;
    #retry = false;

    label(point) {
      return this.info.labels?.[point] ?? `row ${this.info.rows[point]}`;
    }

    /** Call one of this study's routes. If the server has forgotten the study, it is opened again. */
    async ask(route, body, query) {
      const call = () => R.ask(`study/${this.info.id}/${route}`, body, query);
      return call().catch(async (error) => {
        if (error.status !== 410) throw error;
        await R.ask("study", this.spec);
        this.#poll();
        return call();
      });
    }

    /** Make this the map that is wanted first. Without `sweep`, only the map is fitted, and not judged. */
    look(key, { sweep = true } = {}) {
      if (key === this.focus && sweep === this.#sweep) return;
      [this.focus, this.#sweep] = [key, sweep];
      this.#round += 1;
      if (this.error || (this.paused && !this.maps.has(key))) this.resume();
      this.#poll();
    }

    /** The best picture there is of a map: {map, stage}, where stage is "done", "converging" or "pca". */
    picture(key) {
      if (this.maps.has(key)) return { map: this.maps.get(key), stage: "done" };
      if (this.converging?.key === key) return { map: this.converging.map, stage: "converging" };
      return this.maps.has("pca") ? { map: this.maps.get("pca"), stage: "pca" } : null;
    }

    pause() {
      this.paused = true;
      this.#release();
      this.onChange();
    }

    resume() {
      [this.paused, this.error, this.#retry] = [false, null, true];
      this.#poll();
      this.onChange();
    }

    close() {
      this.onChange = () => {};
      removeEventListener("pagehide", this.#release);
      this.pause();
    }

    #release = () => {
      if (this.status && !this.status.idle) R.ask("cancel", this.holder).catch(() => {});
    };

    /** Run a fetch, unless one of the same name is under way. */
    #once(name, fetcher) {
      if (!this.#pending.has(name))
        this.#pending.set(
          name,
          fetcher().finally(() => this.#pending.delete(name)),
        );
      return this.#pending.get(name);
    }

    async #fetchMap(key) {
      if (this.maps.has(key)) return;
      this.maps.set(key, R.fitted(await this.ask("map", null, { run: key }), this.info.axes));
      this.onChange();
    }

    async #fetchVerdicts(key) {
      const [known, evidence] = [this.verdicts.get(key), this.status?.finished.length ?? 0];
      if (!this.#sweep || !this.maps.has(key) || known?.final || known?.evidence === evidence) return;
      await this.#once(key, async () => {
        this.verdicts.set(key, { ...(await this.ask("clusters", null, { run: key })), evidence });
        this.onChange();
      });
    }

    #fail(error) {
      this.error = error.message;
      this.onChange();
    }

    async #poll() {
      if (this.#polling) return;
      this.#polling = true;
      try {
        await this.#fetchMap("pca"); // first, so that there is a picture before the server starts to compile
        while (!this.error && !(await this.#update())) await R.sleep(POLL);
      } catch (error) {
        this.#fail(error);
      }
      this.#polling = false;
    }

    /** One round of questions. Returns whether there is nothing more to wait for. */
    async #update() {
      const [key, round] = [this.focus, this.#round];
      const verdicts = () => this.#fetchVerdicts(key).catch((error) => this.#fail(error));
      if (this.paused) return verdicts().then(() => this.paused && round === this.#round);
      try {
        const body = { ...this.holder, sweep: this.#sweep, retry: this.#retry };
        this.#retry = false;
        this.status = { ...(await this.ask("want", body, { run: key })), key };
      } catch (error) {
        if (error.status !== 503) throw error;
        this.status = { finished: [], done: 0, total: 0, share: 0, ...this.status, stage: error.message };
        this.onChange();
        return R.sleep(10 * POLL);
      }
      const { finished, judged, converging, idle, error } = this.status;
      if (this.paused) this.#release(); // Cancel came while the question was on its way
      this.error = error;
      this.onChange();
      if (finished.includes(key) || key === this.info.foreign?.key) await this.#fetchMap(key);
      else if (converging.includes(key) && this.info.n > WATCHED_FROM && performance.now() > this.#nextPeek) {
        this.#nextPeek = performance.now() + this.info.n * REST_PER_POINT;
        const numbers = await this.ask("converging", null, { run: key });
        if (numbers.length) this.converging = { key, map: R.fitted(numbers, this.info.axes) };
        this.onChange();
      }
      const judging = verdicts();
      await Promise.all(finished.map((other) => this.#fetchMap(other)));
      await Promise.all(judged.map((other) => this.#fetchVerdicts(other)));
      if (!idle) return false;
      await judging;
      return round === this.#round && (!this.#sweep || Boolean(this.verdicts.get(key)?.final));
    }
  };
}
