/** Enlarge a slide's content as far as its frame allows. Fonts differ, so this is measured. */

const ARRANGEMENTS = ["stacked", "beside", "columns", "split"]; // see slides.css; the plainest first
const WORTH_IT = 1.08; // the gain for which we change an arrangement, or zoom in again
const [SMALLEST, LARGEST] = [0.5, 2];

/** The largest zoom at which nothing in the frame has to scroll. */
function largestZoom(frame: HTMLElement, content: HTMLElement, most: number): number {
  const scrolls = (el: Element) => /auto|scroll/.test(getComputedStyle(el).overflowX);
  const limited = [frame, ...[...content.querySelectorAll("*")].filter(scrolls)];
  function fits(zoom: number): boolean {
    content.style.zoom = String(zoom);
    const tooWide = limited.some((el) => el.scrollWidth > el.clientWidth + 1);
    return !tooWide && frame.scrollHeight <= frame.clientHeight;
  }
  if (fits(most)) return most;
  let [low, high] = [SMALLEST, most];
  while (high - low > 0.02) {
    const middle = (low + high) / 2;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  return low;
}

/** Fit it once its figures are drawn. After that only the zoom changes, as a figure is used. */
export function keepFitting(frame: HTMLElement): void {
  const content = frame.firstElementChild as HTMLElement;
  let [zoom, first] = [0, 0];

  function fit(): void {
    if (!frame.clientHeight || content.querySelector("[data-sb-widget]:not(:has(> .sb))")) return;
    if (zoom) {
      const reached = largestZoom(frame, content, first);
      if (reached < zoom || reached > zoom * WORTH_IT) zoom = reached;
    } else {
      let best = "";
      for (const arrangement of ARRANGEMENTS) {
        content.dataset.arrangement = arrangement;
        const reached = largestZoom(frame, content, LARGEST);
        if (reached > zoom * WORTH_IT) [best, zoom] = [arrangement, reached];
        if (zoom * WORTH_IT >= LARGEST) break;
      }
      content.dataset.arrangement = best;
      first = zoom;
    }
    content.style.zoom = frame.dataset.zoom = String(zoom);
  }

  new ResizeObserver(() => requestAnimationFrame(fit)).observe(content);
}
