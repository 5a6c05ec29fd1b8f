/** What the browser keeps for the reader. Every change starts from what is stored now, so tabs agree. */

// biome-ignore lint/suspicious/noExplicitAny: whatever JSON is there, of any version
type Read<T> = (data: any) => T;

/** With no key, or where the browser refuses its storage, it lasts as long as the page. */
export function stored<T>(key: string | null, read: Read<T>) {
  let unsaved: T | undefined;
  const changed = `changed ${key}`; // an event, since each of a page's scripts has its own copy of this

  function get(): T {
    try {
      return unsaved ?? read(key && JSON.parse(localStorage.getItem(key) ?? "null"));
    } catch {
      return read(null);
    }
  }

  function change(edit: (data: T) => unknown): void {
    unsaved = get();
    edit(unsaved);
    try {
      if (key) localStorage.setItem(key, JSON.stringify(unsaved));
      if (key) unsaved = undefined;
    } catch {
      // Blocked or full.
    }
    dispatchEvent(new Event(changed));
  }

  /** Call `show` now, and after every change in this tab or another. */
  function watch(show: () => void): void {
    for (const type of [changed, "storage", "pageshow"]) addEventListener(type, show);
    show();
  }

  return { get, change, watch };
}
