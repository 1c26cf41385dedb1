// The latest answer to a question that keeps changing. At most one is under way.
"use strict";
{
  const R = (window.Reseed ??= {});

  R.Latest = class {
    constructor(onAnswer) {
      this.onAnswer = onAnswer;
    }

    #busy = false;
    #last = null;

    /** {value} or {error} for `subject`, a list compared item by item. A new `version` asks again. */
    get(subject, version, ask) {
      const known = this.#last?.subject.every((item, i) => item === subject[i]) ? this.#last : null;
      if (!this.#busy && !(known && known.version === version)) {
        this.#busy = true;
        ask()
          .then(
            (value) => ({ value }),
            (error) => ({ error: error.message }),
          )
          .then((answer) => {
            [this.#last, this.#busy] = [{ subject, version, ...answer }, false];
            this.onAnswer();
          });
      }
      return known ?? {};
    }
  };
}
