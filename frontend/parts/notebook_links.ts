/** Figures link to the book's sections, whose addresses depend on where a notebook is open. */

/** A link's chapter and section, as `anchor_key` in widgets/script.py spells them. */
function keyOf(href: string): string {
  const [, page, anchor = ""] = href.match(/(\w+)\.(?:html|ipynb)#(.*)/) ?? [];
  const letters = decodeURIComponent(anchor).toLowerCase();
  return `${page}#${letters.replace(/[^a-z0-9]/g, "")}`;
}

/** JupyterLab's address names the open notebook. Have it open a neighbour in the same window. */
export function openInLab(link: HTMLAnchorElement): void {
  const [, path] = link.pathname.match(/\/(?:lab|doc)\/(?:workspaces\/[^/]+\/)?tree\/(.*)/) ?? [];
  if (!path) return;
  const where = { path: decodeURIComponent(path), id: decodeURIComponent(link.hash) };
  link.dataset.commandlinkerCommand = "rendermime:handle-local-link";
  link.dataset.commandlinkerArgs = JSON.stringify(where);
}

/** Figures make links as they go, so each is redirected when the reader reaches it. */
export function redirectLinks(output: HTMLElement, links: Record<string, string>): void {
  function redirect(event: Event): void {
    const link = (event.target as Element).closest<HTMLAnchorElement>(".sb a[href]");
    const address = link && links[keyOf(link.getAttribute("href") ?? "")];
    if (address) openInLab(Object.assign(link, { href: address, target: "_blank" }));
  }
  for (const type of ["pointerover", "focusin", "click"]) output.addEventListener(type, redirect);
}
