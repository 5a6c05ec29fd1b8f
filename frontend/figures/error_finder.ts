/** Paste an error, and get a link to its entry, with what its numbers say. */

import { readAddress } from "../parts/address";
import { type Child, fill, h, status } from "../parts/dom";
import { containing, type Entry, match } from "../parts/messages";
import { openInLab } from "../parts/notebook_links";
import { reading } from "../parts/readings";
import { withCode } from "../parts/text";

interface State {
  entries: Entry[];
  /** The name of each topic's page, by its anchor. */
  topics: Record<string, string>;
}

export default ({ entries, topics }: State) => {
  const root = document.documentElement.dataset.content_root; // Sphinx's mark
  const input = h("textarea", {
    rows: 3,
    spellcheck: "false",
    "aria-label": "Your error",
    oninput: show,
  });
  const found = status();

  function link({ topic, heading, anchor, labAnchor }: Entry): HTMLElement {
    if (root) return h("a", { href: `errors/${topic}.html#${anchor}` }, heading);
    const inNotebook = h("a", { href: `errors/${topic}.ipynb#${labAnchor}` }, heading);
    openInLab(inNotebook);
    return inNotebook;
  }

  function answer(text: string): Child {
    const matched = match(text, entries);
    if (matched) {
      const said = reading(matched.message);
      const numbers = [h("b", {}, "Your numbers. "), withCode(said)];
      const note = matched.note && [h("br"), matched.note];
      return [
        h("p", {}, link(matched.entry), note),
        said && h("p", { class: "sb-reading" }, numbers),
      ];
    }
    const items = containing(text, entries).map((entry) => h("li", {}, link(entry)));
    if (items.length) {
      const advice = "That is a part of these entries' messages. Paste the whole of yours.";
      return [h("p", {}, advice), h("ul", {}, items)];
    }
    const advice =
      "The index does not have that error. See “If your message is not listed”, below.";
    return h("p", {}, advice);
  }

  function show() {
    const text = input.value.trim();
    fill(found, text && answer(text));
  }

  /** The address of an entry or a topic on this page leads on to the topic's own page. */
  function forward() {
    const anchor = location.hash.slice(1);
    const topic = entries.find((entry) => entry.anchor === anchor)?.topic;
    const page = topic ?? (Object.hasOwn(topics, anchor) && topics[anchor]);
    if (page) location.replace(`errors/${page}.html#${anchor}`);
  }

  if (root) {
    addEventListener("hashchange", forward);
    forward();
    input.value = readAddress("q") ?? "";
  }
  show();
  return [input, found];
};
