/** The script of a chapter's deck: reveal.js, and a size for each slide at which it fits. */

/*! Includes reveal.js, copyright Hakim El Hattab and its contributors, and Marked, copyright
 * Christopher Jeffrey and MarkedJS. Both are under the MIT licence. */

import Reveal from "reveal.js";
import Notes from "reveal.js/plugin/notes";
import "reveal.js/reveal.css";
import { keepFitting } from "./fitting";
import "./slides.css";
import "./figures.css";

const deck = new Reveal({
  width: 1280,
  height: 720,
  margin: 0,
  center: false,
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  controlsTutorial: false,
  scrollActivationWidth: 0,
  pdfMaxPagesPerSlide: 1,
  plugins: [Notes],
});

// A figure keeps the keys that are pressed in it. A lecturer's clicker must still turn the slide.
document.addEventListener(
  "keydown",
  (event) => {
    const turn = { PageDown: deck.next, PageUp: deck.prev }[event.key];
    if (!turn || !(event.target as Element).closest(".sb")) return;
    event.preventDefault();
    event.stopPropagation();
    turn();
  },
  { capture: true },
);
deck.on("slidechanged", () => (document.activeElement as HTMLElement | null)?.blur());

for (const frame of document.querySelectorAll<HTMLElement>(".sb-slide-frame")) keepFitting(frame);
deck.initialize();
