// How far a study has come, with Cancel and Resume.
"use strict";
{
  const R = (window.Reseed ??= {});

  function timeLeft(seconds) {
    if (seconds === null || seconds === undefined || seconds < 3) return "";
    return seconds < 90
      ? `, about ${Math.ceil(seconds / 5) * 5} s left`
      : `, about ${Math.round(seconds / 60)} min left`;
  }

  R.Progress = class {
    constructor(element) {
      this.element = element;
      this.text = R.el("span", { role: "status" });
      this.bar = R.el("progress", { max: 1, "aria-label": "Progress of the sweep" });
      this.button = R.el("button", { onclick: () => this.#act() });
      R.fill(element, this.text, this.bar, this.button).classList.add("progress");
      element.hidden = true;
    }

    #act = null;

    show(study) {
      const { status, paused, error } = study ?? {};
      this.element.hidden = !error && (!status || (status.done === status.total && !status.stage));
      if (this.element.hidden) return;
      const maps = status && `${status.done} of ${R.plural(status.total, "map")}`;
      this.text.textContent =
        error ??
        (paused
          ? `Cancelled at ${maps}`
          : status.stage
            ? `${status.stage}…`
            : maps + timeLeft(status.seconds));
      this.element.classList.toggle("error", Boolean(error));
      this.bar.hidden = Boolean(error);
      if (status?.share || paused) this.bar.value = status?.share ?? 0;
      else this.bar.removeAttribute("value");
      this.button.textContent = error ? "Try again" : paused ? "Resume" : "Cancel";
      this.#act = () => (error || paused ? study.resume() : study.pause());
    }
  };
}
