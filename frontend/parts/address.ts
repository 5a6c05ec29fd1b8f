/** State that lives in the page's address, so that a link can carry it. */

export const readAddress = (name: string): string | null =>
  new URLSearchParams(location.search).get(name);

export function writeAddress(
  values: Record<string, string>,
  how: "replaceState" | "pushState" = "replaceState",
): void {
  try {
    history[how](history.state, "", `?${new URLSearchParams(values)}`);
  } catch {
    // Browsers limit how often this may be called. The next change catches up.
  }
}
