/** What a piece of the program reads, binds and jumps to, from its syntax alone. */

import { type Node, subtree } from "./parse";

const DEFINITION = /^(Function|Class)Definition$/;

export const ofType = (node: Node, type: string) => node.parts.filter((part) => part.type === type);

/** List every name that it mentions. In lines that are not Python, that is every word. */
export function namesIn(node: Node): string[] {
  return subtree(node).flatMap((part) => {
    if (part.unparsed || part.type === "TooDeep") return part.text.match(/[\p{L}_]\w*/gu) ?? [];
    return part.type === "VariableName" ? [part.text] : [];
  });
}

function leavesOf(target: Node): Node[] {
  if (/^(VariableName|MemberExpression)$/.test(target.type)) return [target];
  return target.type === "TypeDef" ? [] : target.parts.flatMap(leavesOf);
}

/** List the names, attributes and items that this one node assigns to or deletes. */
export function targetsIn(node: Node): Node[] {
  const { type, parts } = node;
  const upTo = (last: RegExp) => {
    const end = parts.findLastIndex((part) => last.test(part.type));
    return (end < 0 ? parts : parts.slice(0, end)).flatMap(leavesOf);
  };
  if (/^(Assign|Update)Statement$/.test(type)) return upTo(/^(Assign|Update)Op$/);
  if (type === "ForStatement") return upTo(/^in$/);
  if (/^(DeleteStatement|\w+Pattern)$/.test(type)) return parts.flatMap(leavesOf);
  if (type.endsWith("Definition")) return ofType(node, "VariableName").slice(0, 1);
  if (type === "ImportStatement") {
    const imported = parts.slice(parts.findIndex((part) => part.type === "import"));
    return imported.filter((part) => part.type === "VariableName");
  }
  return parts.filter((_, at) => parts[at - 1]?.type === "as" || parts[at + 1]?.text === ":=");
}

/** List the names that it may bind in the scope that it runs in. */
export function boundNames(node: Node): string[] {
  if (node.unparsed) {
    const assigned = node.text.match(/(?:^|[;:%])[\w\s,.*=()[\]]+?[-+*/@]{0,2}=(?!=)/gm) ?? [];
    const declared = node.text.match(/\b(def|class|as|for|import|del) [\w, ]+|\w+ *:=/g) ?? [];
    return [...assigned, ...declared].flatMap((text) => text.match(/\w+/g) ?? []);
  }
  const own = targetsIn(node).filter((target) => target.type === "VariableName");
  const inner = DEFINITION.test(node.type) ? [] : node.parts.flatMap(boundNames);
  return [...own.map((target) => target.text), ...inner];
}

/** Tell whether it may leave by `return`, or by a `break` or `continue` of a loop around it. */
export function jumpsOut(node: Node, inLoop = false): boolean {
  if (node.unparsed) return /\b(return|break|continue|yield)\b/.test(node.text);
  if (node.type === "ReturnStatement") return true;
  if (/^(Break|Continue)Statement$/.test(node.type)) return !inLoop;
  if (DEFINITION.test(node.type)) return false;
  const body = /^(For|While)Statement$/.test(node.type) && ofType(node, "Body")[0];
  return node.parts.some((part) => jumpsOut(part, inLoop || part === body));
}

/** Tell whether it makes a function or a generator, whose code can run later. */
export function defersCode(node: Node): boolean {
  return subtree(node).some(({ type, text, unparsed }) => {
    if (unparsed) return /\b(def|lambda|for)\b/.test(text);
    const generator = type === "ArgList" && /\bfor\b/.test(text);
    return (
      generator || /^(FunctionDefinition|LambdaExpression|ComprehensionExpression)$/.test(type)
    );
  });
}
