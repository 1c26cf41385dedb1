// The box of sentences on the Words page. A file is read here in the browser, so that it can be seen and edited.
"use strict";
{
  const R = (window.Reseed ??= {});
  const MOST_BYTES = 1_500_000;
  const MOST_IN_LINK = 3000; // characters; a longer text stays in this tab, and the link holds only its name
  const PAUSE = 600; // milliseconds without typing

  /** A file's text: UTF-16 if it is marked so, otherwise UTF-8, or failing that Windows-1252. */
  R.decodeSentences = (bytes) => {
    const marked = { "255,254": "utf-16le", "254,255": "utf-16be" }[bytes.subarray(0, 2).join()];
    let [text, guessed] = ["", false];
    try {
      text = new TextDecoder(marked ?? "utf-8", { fatal: true }).decode(bytes);
    } catch {
      [text, guessed] = [new TextDecoder("windows-1252").decode(bytes), true];
    }
    if (/[\0-\x08]/.test(text))
      throw new Error("This is not plain text: save it as UTF-8, one sentence a line.");
    if (!text.trim()) throw new Error("The file is empty.");
    return { text: text.replace(/\r\n?/g, "\n"), guessed };
  };

  R.SentenceBox = class {
    /** `onChange` gets the value for the view: the text, or {kept: name} for a long one. */
    constructor(area, note, onChange) {
      Object.assign(this, { area, note, onChange });
      area.addEventListener("input", () => {
        clearTimeout(this.#timer);
        this.#timer = setTimeout(() => this.commit(), PAUSE);
      });
      area.addEventListener("change", () => this.commit());
    }

    #timer = null;
    #shown = null;
    #long = new Map();

    say(text, wrong = false) {
      this.note.textContent = text;
      this.note.className = wrong ? "error" : "muted";
    }

    /** Show the view's value, and return its text. */
    show(value, example) {
      const text = value?.kept ? this.#recall(value.kept) : `${value ?? example}`;
      if (text === null)
        this.say("The sentences of this link were too long to go with it: paste them again.", true);
      if ((text ?? "") !== this.#shown) this.area.value = this.#shown = text ?? "";
      return this.#shown;
    }

    /** Put what the box holds in the view, and return it. */
    commit() {
      const text = this.area.value;
      if (text === this.#shown) return text;
      if (text.length > MOST_BYTES) {
        this.say(`The sentences are over the limit of ${R.count(MOST_BYTES)} characters: give fewer.`, true);
        return text;
      }
      this.#shown = text;
      this.say(text.length > MOST_IN_LINK ? "These are too long for a link, so they stay in this tab." : "");
      this.onChange(text.length > MOST_IN_LINK ? { kept: this.#keep(text) } : text);
      return text;
    }

    async load(file) {
      try {
        if (file.size > MOST_BYTES)
          throw new Error(`The file is over the limit of ${MOST_BYTES / 1e6} MB: give fewer sentences.`);
        const { text, guessed } = R.decodeSentences(new Uint8Array(await file.arrayBuffer()));
        this.area.value = text;
        this.commit();
        if (guessed)
          this.say(
            "The file is not UTF-8, and was read as Windows-1252. If letters look wrong, save it as UTF-8.",
            true,
          );
      } catch (error) {
        this.say(error.message, true);
      }
    }

    #keep(text) {
      const name = R.randomName();
      this.#long = new Map([...this.#long, [name, text]].slice(-20));
      try {
        sessionStorage.setItem("reseed-sentences", JSON.stringify({ name, text }));
      } catch {
        // They will only be lost on a reload.
      }
      return name;
    }

    #recall(kept) {
      try {
        const { name, text } = this.#long.has(kept)
          ? { name: kept, text: this.#long.get(kept) }
          : JSON.parse(sessionStorage.getItem("reseed-sentences"));
        return name === kept ? text : null;
      } catch {
        return null;
      }
    }
  };
}
