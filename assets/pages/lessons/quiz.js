// In the quiz, Back shows an earlier map but takes no guess back.
import { same } from "reseed/lib/change.js";
import { view } from "reseed/state/view.js";

/** @type {View} */
let before = {};

view.changed.on(({ step }) => {
  const [{ game = 0, guesses = [] }, { game: played = 0, guesses: made = [] }] = [view.get(), before];
  before = view.get();
  const lost = made.length > guesses.length && same(guesses, made.slice(0, guesses.length));
  if (step === "none" && game === played && lost) view.set({ guesses: made }, "replace");
});
