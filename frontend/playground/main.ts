/** The entry of the second bundle, which only the pages that run programs have to load. */

import { bundle } from "../parts/bundle";
import drills from "./drills";
import playground from "./playground";

const figures = { drills, playground };

export const { mountAll, mountOutput, render } = bundle(
  "[data-sb-widget=drills], [data-sb-widget=playground]",
  async (kind) => ({ default: figures[kind as keyof typeof figures] }),
);
export default { render };

/** For the tests that set it against torch. */
export { follow, subset, trace } from "./tracing";
