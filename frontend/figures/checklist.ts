/** A list to tick and print. Each line links to the section that explains it. */

import { button, fill, h, status } from "../parts/dom";
import { withCode } from "../parts/text";
import "./checklist.css";

interface Item {
  text: string;
  page: string;
  chapter: number;
  heading: string;
  anchor: string;
}

interface State {
  groups: { title: string; items: Item[] }[];
}

const KEY = "stridebook-checklist";

/** A browser may refuse its storage, and then ticks last only as long as the page. */
function recall(): string[] {
  try {
    const ticked = JSON.parse(localStorage.getItem(KEY) ?? "[]");
    return Array.isArray(ticked) ? ticked : [];
  } catch {
    return [];
  }
}

function remember(ticked: string[]): void {
  try {
    localStorage.setItem(KEY, JSON.stringify(ticked));
  } catch {}
}

/** Sphinx marks each page with the way to the book's root. Anywhere else, chapters are notebooks. */
function link({ page, chapter, heading, anchor }: Item): HTMLElement {
  const root = document.documentElement.dataset.content_root;
  const where = root
    ? { href: `${root}notebooks/${page}.html#${anchor}` }
    : { href: `${page}.ipynb#${encodeURI(heading.replaceAll(" ", "-"))}`, target: "_blank" };
  return h("a", where, `${chapter}. ${heading}`);
}

/** While a copy of the list is a child of the body, the style sheet prints nothing else. */
function printAlone(list: HTMLElement): void {
  document.querySelector(".sb-printout")?.remove();
  const title = h("b", {}, "Shape, Stride, Storage: the checklist");
  const sheet = h("div", { class: "sb sb-checklist sb-printout" }, title, list.cloneNode(true));
  document.body.append(sheet);
  addEventListener("afterprint", () => sheet.remove(), { once: true });
  print();
}

export default ({ groups }: State) => {
  const earlier = recall();
  const boxes: HTMLInputElement[] = [];
  const tally = status();
  const ticked = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const count = () => fill(tally, `${ticked().length} of ${boxes.length} ticked`);

  function onchange() {
    count();
    remember(ticked());
  }
  function clear() {
    for (const box of boxes) box.checked = false;
    onchange();
  }
  function line(item: Item) {
    const box = h("input", { type: "checkbox", value: item.text, onchange });
    box.checked = earlier.includes(item.text);
    boxes.push(box);
    const label = h("label", {}, box, h("span", {}, withCode(item.text)));
    return h("div", { class: "sb-item" }, label, link(item));
  }

  const sections = groups.map(({ title, items }) =>
    h("fieldset", {}, h("legend", {}, title), items.map(line)),
  );
  const list = h("div", { class: "sb-stack" }, sections);
  const actions = [button("Print", () => printAlone(list)), button("Clear", clear)];
  count();
  return [list, h("div", { class: "sb-controls" }, actions, tally)];
};
