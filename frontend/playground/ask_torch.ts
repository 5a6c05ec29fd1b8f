/** A way on from a line that is set aside: the same program, ready to run on real torch. */

import { button, h, status } from "../parts/dom";
import type { Entry } from "./machine";
import { parse, subtree } from "./parse";

const IMPORTS = `import math
from dataclasses import dataclass
from types import SimpleNamespace

import torch
import torch.nn.functional as F
from torch import nn

import stridebook as sb
`;
const REPORT = `tensors = {name: x for name, x in dict(globals()).items() if torch.is_tensor(x)}
for name, x in tensors.items():
    if not name.startswith("_"):
        print(sb.show(**{name: x}))`;

/** Move a program's margin to one level of indentation. The lines inside a string keep theirs. */
function asBlock(program: string): string {
  const nodes = parse(program).flatMap(subtree);
  const strings = nodes.filter(({ type }) => type === "String" || type === "FormatString");
  const margin = program.match(/^[ \t]*(?=[^\s#])/m)?.[0] ?? "";
  return program.replace(/^.+/gm, (line, at) => {
    if (strings.some(({ start, end }) => start < at && at < end)) return line;
    return `    ${line.startsWith(margin) ? line.slice(margin.length) : line}`;
  });
}

/** Write a program as a script, with all that the playground supplies without being asked. */
export function scriptFor(source: string, entries: Entry[]): string {
  const statements = parse(source);
  const assigned = statements.flatMap(subtree).filter(({ type }) => type === "MemberExpression");
  const implicit = ["self", "config"].filter((name) =>
    assigned.some(({ parts }) => parts[0].text === name),
  );
  const calls = entries.flatMap((entry) => ("call" in entry && entry.call ? [entry.call] : []));
  const last = statements.findLast(({ unparsed }) => !unparsed?.isOutput);
  let program = source;
  for (const statement of statements.toReversed()) {
    const [before, rest] = [program.slice(0, statement.start), program.slice(statement.start)];
    const givesResult =
      statement.type === "ExpressionStatement" && !statement.text.startsWith("print");
    if (statement.unparsed?.isOutput) program = before + program.slice(statement.end);
    else if (statement === last && givesResult) program = `${before}result = ${rest}`;
    else if (statement === last && statement.type === "ReturnStatement") {
      program =
        before + rest.replace(/^return */, statement.parts.length > 1 ? "result = " : "pass");
    }
  }
  program = program.replace(/^(from __future__ .*| *(>>>|In \[[\d ]*\]:|\.\.\.:?) )/gm, "");
  return [
    IMPORTS,
    ...implicit.map((name) => `${name} = SimpleNamespace()`),
    "try:",
    asBlock(program.trimEnd() || "pass"),
    ...calls.map((call) => `    ${call.replace(/\(.*/, "")}_result = ${call}`),
    "finally:",
    `${asBlock(REPORT)}\n`,
  ].join("\n");
}

/** Make the panel that offers the script. It is written only when the panel is opened. */
export function askTorch(source: string, entries: Entry[]): HTMLElement {
  const script = h("textarea", { readonly: true, rows: 8, "aria-label": "Script for real torch" });
  const said = status();
  async function copy() {
    script.select();
    try {
      await navigator.clipboard.writeText(script.value);
      said.textContent = "Copied.";
    } catch {
      said.textContent = "The browser refused. The script is selected, so copy it yourself.";
    }
  }
  return h(
    "details",
    { class: "sb-stage", ontoggle: () => script.replaceChildren(scriptFor(source, entries)) },
    h("summary", {}, "Ask real torch about what was set aside"),
    h(
      "div",
      { class: "sb-stack" },
      h(
        "p",
        {},
        "Run this where stridebook is installed. It prints the layout of each named tensor, even if a line raises. To list the copies inside your functions too, save it and run ",
        h("code", {}, "stridebook audit FILE.py"),
        ".",
      ),
      script,
      h("div", { class: "sb-controls" }, button("Copy the script", copy), said),
    ),
  );
}
