/** From a pasted message or traceback to the entry of the error index. */

export interface Entry {
  topic: string;
  heading: string;
  anchor: string;
  labAnchor: string;
  patterns: string[];
}

export interface Match {
  entry: Entry;
  /** The part of the text around the wording, which holds its numbers. */
  message: string;
  /** What to know before following the link, if anything. */
  note: string;
}

const COVERS = "This entry covers your wording too.";
const GENERAL = "Python says this of other things too. The entry is for a line that uses tensors.";
const PYTHONS_OWN =
  /' object |to unpack|tuple index|(list|tuple) indices|(positional|keyword) argument|operand type/;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colours
const COLOURS = /\u001b\[[\d;]*m|\[\d+(;\d+)*m/g;
const GAP = ".{0,80}?"; // in a pattern, the part that varies
// torchrun ends its log with a ChildFailedError, which says only that an earlier one happened.
const EXCEPTION = /\b(?!ChildFailed)[A-Z]\w*(Error|Exception): |^[A-Z]\w*Error$/gm;

/** Take the last error of a traceback, on one line. Its code and earlier errors are left out. */
function lastError(pasted: string): string {
  const text = pasted.replace(COLOURS, "").replace(/[‘’]/g, "'").replace(/[“”]/g, '"');
  const start = [...text.matchAll(EXCEPTION)].at(-1)?.index ?? 0;
  return text.slice(start).replace(/\s+/g, " ").trim();
}

function noteOn(text: string, pattern: string, entry: Entry): string {
  if (PYTHONS_OWN.test(pattern) && !/tensor|torch|numpy/i.test(text)) return GENERAL;
  return new RegExp(entry.patterns[0], "i").test(text) ? "" : COVERS;
}

/** Find the entry with the longest wording that fits, as `entry_for` does in Python. */
export function match(pasted: string, entries: Entry[]): Match | undefined {
  const text = lastError(pasted);
  let best: Match | undefined;
  let longest = 0;
  for (const entry of entries) {
    for (const pattern of entry.patterns) {
      const length = pattern.replaceAll(GAP, "").length;
      const at = length > longest ? text.search(new RegExp(pattern, "i")) : -1;
      if (at < 0) continue;
      const message = text.slice(Math.max(at - 100, 0), at + 300);
      best = { entry, message, note: noteOn(text, pattern, entry) };
      longest = length;
    }
  }
  return best;
}

/** List the entries with a wording that holds all of the text, which may be a part of a message. */
export function containing(pasted: string, entries: Entry[]): Entry[] {
  const text = lastError(pasted).replace(EXCEPTION, "").toLowerCase();
  const holdsText = (pattern: string) => pattern.replaceAll("\\", "").toLowerCase().includes(text);
  return /\w{4}/.test(text) ? entries.filter((entry) => entry.patterns.some(holdsText)) : [];
}
