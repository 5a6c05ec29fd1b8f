/** The reader's drill scores. They stay in this browser, or on this page if storage is blocked. */

export type Scores = Record<string, [right: number, asked: number]>;

const KEY = "stridebook-drills";
const isTally = (pair: unknown) =>
  Array.isArray(pair) && pair.length === 2 && pair.every(Number.isInteger);

export function loadScores(): Scores {
  try {
    const { version, scores } = JSON.parse(localStorage.getItem(KEY) ?? "");
    return version === 1 && Object.values(scores).every(isTally) ? { ...scores } : {};
  } catch {
    return {};
  }
}

export function saveScores(scores: Scores): void {
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: 1, scores }));
  } catch {
    // Blocked or full: the page goes on counting in memory.
  }
}
