/** The entry of the script on every page: it counts answers in the contents, and keeps the place. */

import { fill, h, undoable } from "./parts/dom";
import { storedAnswers, storedPlace } from "./parts/reader";

interface Chapter {
  page: string;
  title: string;
  /** The ids of its questions. */
  questions: string[];
}

const PAUSE_MS = 300; // after the last scroll, before the place is saved
const [answers, places] = [storedAnswers(), storedPlace()];

/** Say whether an address leads to a page. Some hosts serve it without ".html". */
const leadsTo = ({ pathname }: { pathname: string }, { page }: Chapter) =>
  pathname.replace(/\.html$/, "").endsWith(`/${page}`);

/** Put a count beside each chapter that has been begun. */
function countInContents(chapters: Chapter[]): void {
  for (const link of document.querySelectorAll<HTMLAnchorElement>(".bd-links a")) {
    const chapter = chapters.find((each) => leadsTo(link, each));
    if (!chapter) continue;
    const count = link.appendChild(h("span", { class: "sb-count" }));
    answers.watch(() => {
      const { attempts } = answers.get();
      const done = chapter.questions.filter((id) => attempts[id]).length;
      const total = chapter.questions.length;
      const meaning = h("span", { class: "visually-hidden" }, " questions done");
      fill(count, done > 0 && [` ${done} of ${total}`, meaning]);
      count.classList.toggle("sb-complete", done > 0 && done === total);
    });
  }
}

/** Save the last section that begins above the middle of the window, whenever scrolling stops. */
function keepPlace({ page }: Chapter): void {
  function save() {
    const headings = [...document.querySelectorAll("article section > :is(h2, h3)")];
    const last = headings.findLast((each) => each.getBoundingClientRect().top < innerHeight / 2);
    const anchor = last?.parentElement?.id ?? "";
    const heading = last?.textContent?.replace(/#$/, "") ?? "";
    places.change((data) => Object.assign(data, { place: { page, anchor, heading } }));
  }
  let timer: number | undefined;
  addEventListener("scroll", () => {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  });
}

/** Forget the answers and the place. Returns a function that puts back what is still missing. */
function clear(): () => void {
  const [{ attempts }, { place }] = [answers.get(), places.get()];
  answers.change((data) => Object.assign(data, { attempts: {} }));
  places.change((data) => Object.assign(data, { place: undefined }));
  return () => {
    answers.change((data) => Object.assign(data, { attempts: { ...attempts, ...data.attempts } }));
    places.change((data) => Object.assign(data, { place: data.place ?? place }));
  };
}

function offerToGoOn(box: HTMLElement, chapters: Chapter[]): void {
  const root = document.documentElement.dataset.content_root;
  const questions = chapters.flatMap((chapter) => chapter.questions);
  const [onward, tally] = [h("p"), h("span")];
  const clearButton = undoable("Clear my answers and place", clear);
  const panel = h(
    "div",
    { class: "sb" },
    onward,
    h("div", { class: "sb-controls" }, tally, clearButton),
  );

  function show() {
    const [{ attempts }, { place }] = [answers.get(), places.get()];
    const chapter = chapters.find(({ page }) => page === place?.page);
    const done = questions.filter((id) => attempts[id]).length;
    onward.hidden = !chapter;
    if (place && chapter) {
      const href = `${root}${chapter.page}.html#${encodeURIComponent(place.anchor)}`;
      const where = [chapter.title, place.heading].filter(Boolean).join(" › ");
      fill(onward, h("a", { href }, h("b", {}, "Go on from "), where));
    }
    fill(tally, `${done} of ${questions.length} questions done.`);
    box.hidden = !place && !Object.keys(attempts).length && clearButton.textContent !== "Undo";
  }
  answers.watch(show);
  places.watch(show);
  fill(box, panel);
}

/** The build appends a call of this. */
function showProgress(chapters: Chapter[]): void {
  countInContents(chapters);
  const current = chapters.find((chapter) => leadsTo(location, chapter));
  if (current) keepPlace(current);
  const box = document.querySelector<HTMLElement>(".sb-resume");
  if (box) offerToGoOn(box, chapters);
}

Object.assign(window, { showProgress });
