/** The bundle's entry. JupyterLab calls `render` through anywidget; the web book calls `mountAll`. */

import { h } from "./parts/dom";
import "./parts/base.css";

interface Model {
  get(name: string): unknown;
}

/** Each file in figures/ exports one function, from a widget's state to its element. */
async function draw(kind: string, state: unknown): Promise<HTMLElement> {
  const figure = await import(`./figures/${kind}.ts`);
  // The attribute keeps JupyterLab from taking the arrow keys for itself.
  const attributes = { class: `sb sb-${kind}`, "data-lm-suppress-shortcuts": "" };
  return h("div", attributes, figure.default(state));
}

export async function mountAll(): Promise<void> {
  for (const el of document.querySelectorAll<HTMLElement>("[data-sb-widget]")) {
    el.replaceChildren(await draw(el.dataset.sbWidget ?? "", JSON.parse(el.dataset.state ?? "")));
  }
}

/** A module of engine/, for the tests that set it against torch. */
export const engine = (name: string) => import(`./engine/${name}.ts`);

export default {
  async render({ model, el }: { model: Model; el: HTMLElement }): Promise<void> {
    el.replaceChildren(await draw(model.get("kind") as string, model.get("state")));
  },
};
