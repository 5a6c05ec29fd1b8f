/** What the web book remembers of its reader. The two are stored apart, since scrolling saves often. */

import { stored } from "./stored";

export interface Attempt {
  outcome: "right" | "wrong" | "revealed";
  /** A text for each part, or none if the answer was a button's. */
  given: string[];
}

export interface Place {
  page: string;
  anchor: string;
  heading: string;
}

const isText = (value: unknown) => typeof value === "string";
const isAttempt = (attempt?: Attempt) =>
  ["right", "wrong", "revealed"].includes(attempt?.outcome ?? "") &&
  Array.isArray(attempt?.given) &&
  attempt.given.every(isText);
const isPlace = (place?: Place) => [place?.page, place?.anchor, place?.heading].every(isText);

/** Open the latest attempt at each question, by the id that course/progress.py gave it. */
export const storedAnswers = (keep = true) =>
  stored(keep ? "stridebook-answers" : null, (data) => {
    const all = Object.entries<Attempt>((data?.version === 1 && data.attempts) || {});
    const attempts = Object.fromEntries(all.filter(([, attempt]) => isAttempt(attempt)));
    return { version: 1, attempts: attempts as Record<string, Attempt | undefined> };
  });

export const storedPlace = () =>
  stored("stridebook-place", (data) => ({
    version: 1,
    place: data?.version === 1 && isPlace(data.place) ? (data.place as Place) : undefined,
  }));
