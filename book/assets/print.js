// Paper is white, so print in the light theme, whichever one the reader is using.
addEventListener("beforeprint", () => {
  const { dataset } = document.documentElement;
  const { theme } = dataset;
  dataset.theme = "light";
  addEventListener("afterprint", () => Object.assign(dataset, { theme }), { once: true });
});
