// Where the browser refuses its storage, the theme's script stops, and the menus with it.
// Give the page a stand-in, which lasts as long as the page does.
try {
  localStorage.getItem("mode");
} catch {
  const items = new Map();
  const value = {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, text) => items.set(key, `${text}`),
  };
  Object.defineProperty(window, "localStorage", { value });
  document.documentElement.dataset.mode = "auto";
}
