/** The page of search results. A pasted error's entry comes first, and then the book's sections. */

import MiniSearch from "minisearch";
import { readAddress } from "./parts/address";
import { type Child, fill, h } from "./parts/dom";
import { containing, type Entry, match } from "./parts/messages";
import { reading } from "./parts/readings";
import { withCode } from "./parts/text";

type Passage = [address: string, title: string, heading: string, text: string];
type Page = [title: string, sections: [anchor: string, heading: string, text: string][]];

const ERRORS = "book/reference/errors";
const MAX_RESULTS = 30;
const MAX_WORDS = 40; // from the end of a traceback, where its message is
const EXCERPT = 220; // characters

const words = (text: string) => text.toLowerCase().match(/[\p{L}\d_]+/gu) ?? [];

/** The stretch of the text that has most of the terms, with those marked. */
function excerpt(text: string, terms: string[]): Child {
  const parts = text.split(/([\p{L}\d_]+)/u);
  const isTerm = (part: string) => terms.includes(part.toLowerCase());
  const stretch = (from: number) => parts.slice(from, from + EXCERPT / 3);
  const worth = (from: number) => [...new Set(stretch(from).filter(isTerm))].join("").length;
  const starts = [...parts.keys()]
    .filter((at) => isTerm(parts[at]))
    .map((at) => Math.max(at - 12, 0));
  const from = starts.reduce((best, at) => (worth(at) > worth(best) ? at : best), 0);
  const shown = stretch(from).map((part) =>
    part.length > 2 && isTerm(part) ? h("mark", {}, part) : part,
  );
  return [from > 0 && "… ", shown, from + EXCERPT / 3 < parts.length && " …"];
}

function item([address, title, heading]: Passage, told: Child): HTMLElement {
  const link = h("a", { href: address }, title === heading ? title : `${title} › ${heading}`);
  return h("li", {}, link, h("p", { class: "context" }, told));
}

const addressOf = ({ topic, anchor }: Entry) => `${ERRORS}/${topic}.html#${anchor}`;

/** List the entry whose wording is in the query, or else those whose wording holds the query. */
function errorsFor(query: string, passages: Passage[], entries: Entry[]): HTMLElement[] {
  const matched = match(query, entries);
  const addresses = (matched ? [matched.entry] : containing(query, entries)).map(addressOf);
  const said = matched && reading(matched.message);
  const numbers = said && [h("b", {}, withCode(said)), " "];
  const note = matched?.note && `${matched.note} `;
  return passages
    .filter(([address]) => addresses.includes(address))
    .map((passage) => item(passage, [note, numbers, excerpt(passage[3], [])]));
}

/** Search the rest of the book. An entry that merely shares some words is another error's. */
function sectionsFor(query: string, passages: Passage[]): HTMLElement[] {
  const index = new MiniSearch({ fields: ["heading", "text"], tokenize: words });
  for (const [id, [address, , heading, text]] of passages.entries()) {
    if (!address.startsWith(`${ERRORS}/`)) index.add({ id, heading, text });
  }
  const asked = words(query).slice(-MAX_WORDS).join(" ");
  const hits = index.search(asked, {
    boost: { heading: 4 },
    prefix: (term) => term.length > 3,
    // A word that the book lacks may be misspelt. Two letters that are swapped count as two edits.
    fuzzy: (term) => term.length > 4 && !index.search(term).length && (term.length > 6 ? 2 : 1),
  });
  return hits
    .slice(0, MAX_RESULTS)
    .map(({ id, terms }) => item(passages[id], excerpt(passages[id][3], terms)));
}

function results(query: string, passages: Passage[], entries: Entry[]): Child {
  const errors = errorsFor(query, passages, entries);
  const sections = sectionsFor(query, passages);
  const list = (items: HTMLElement[]) => items.length > 0 && h("ul", { class: "search" }, items);
  const say = (...text: Child[]) => h("p", { role: "status" }, text);
  if (match(query, entries)) return [say("Best matches first."), list([...errors, ...sections])];

  const parts = errors.length > 0 && [
    h("p", {}, "Error messages that contain those words:"),
    list(errors),
  ];
  // Nothing marks a bare message as one, so any phrase may be.
  const isUnlisted = !errors.length && (words(query).length > 1 || /error/i.test(query));
  const advice = h("a", { href: `${ERRORS}.html#if-your-message-is-not-listed` }, "what to do");
  const lack = ["If that is an error message, the error index does not have it. Here is ", advice];
  const notice = isUnlisted && h("p", {}, h("b", {}, lack, "."));
  const summary = sections.length
    ? "Sections that share words with it, best first."
    : "No section has those words.";
  return words(query).length > 1
    ? [notice, parts, say(summary), list(sections)]
    : [notice, say(summary), list(sections), parts];
}

/** The build appends a call of this, with the book's text. */
function showResults({ pages, entries }: { pages: Record<string, Page>; entries: Entry[] }): void {
  const passages = Object.entries(pages).flatMap(([page, [title, sections]]) =>
    sections.map(([anchor, ...rest]): Passage => [`${page}#${anchor}`, title, ...rest]),
  );
  addEventListener("DOMContentLoaded", () => {
    const query = readAddress("q")?.trim();
    const place = document.getElementById("search-results");
    if (!query || !place) return;
    for (const box of document.querySelectorAll<HTMLInputElement>("input[name=q]"))
      box.value = query;
    fill(place, results(query, passages, entries));
  });
}

Object.assign(window, { showResults });
