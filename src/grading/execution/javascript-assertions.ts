import { type AnyNode, type CallExpression, parse, type Program } from 'acorn';
import { fullAncestor } from 'acorn-walk';

/** A node, with those that it is in, from the nearest outwards. */
interface Placed<T extends AnyNode = AnyNode> {
  node: T;
  around: AnyNode[];
}

/** Something that right code makes true: a call of an assertion, or the condition before a `throw`. */
interface Assertion {
  /** The expression that is evaluated when it runs. */
  node: AnyNode;
  /** The function that it is in. */
  owner: AnyNode | undefined;
  /** Whether every call of that function reaches it. */
  isCertain: boolean;
  isSkipped: boolean;
}

/** Tests that tell the harness which of their assertions ran. Every line keeps its number. */
interface WatchedTests {
  tests: string;
  /** The line of each assertion, by the number that the tests report it under. */
  assertions: number[];
}

const ASSERTS =
  /^(?:[\w$]+\.)?assert|^expect\(|^(?:ok|rejects|throws|(?:not)?(?:deep)?(?:strict)?equal)$/i;
/** What right code never reaches. */
const FAILS = /^(?:[\w$.]+\.)?(?:fail|ifError)\(|^[\w$.]+\((?:false|0|!e(?:rr(?:or)?)?)[,)]/;
/** As in `if (error) throw error`, which a handler that is never called may hold. */
const NO_ERROR =
  /^if\b[^]*\bthrow \w+\s*(?:[;}]|$)|^[\w$.]+\(e(?:rr(?:or)?)?, (?:null|undefined)\b/;
/** These call back once for each item, if any, or on their own terms. */
const MAY_NOT_CALL =
  /(?:^|\.)(?:forEach|map|flatMap|filter|every|some|find|reduce|test|it|describe|suite|before\w*|after\w*|fn|method|off|removeListener)$/;
const SKIPS =
  /^(?:x(?:it|test|describe)\(|\w+\.(?:skip|todo)\(|(?:test|it|describe)\([^\n]*?\{ *(?:skip|todo): *(?:true|['"]))/;
const BRANCH = /^(?:If|For|While|DoWhile|Switch|Try|Conditional|Logical)/;

const isFunction = ({ type }: AnyNode): boolean => type.includes('Function');

/** Reads where tests assert, and where they wait for the answer. */
class TestsReader {
  readonly assertions: Assertion[];
  private readonly nodes: Placed[] = [];
  private readonly functions = new Map<string, AnyNode>();

  constructor(private readonly text: string) {
    const tree = parsed(text);
    if (tree)
      fullAncestor(tree, (node, _, path) => {
        this.nodes.push({ node, around: path.slice(0, -1).reverse() });
      });
    for (const { node } of this.nodes) {
      if (node.type === 'FunctionDeclaration' && node.id) this.functions.set(node.id.name, node);
      if (node.type === 'VariableDeclarator' && node.init && isFunction(node.init))
        this.functions.set(this.textOf(node.id), node.init);
    }
    const direct = this.nodes.flatMap((placed) => this.assertionAt(placed, []));
    this.assertions = this.nodes.flatMap((placed) => this.assertionAt(placed, direct));
  }

  /** Each call that is handed callbacks, with their assertions. One of those has to run. */
  callbacks(): Map<AnyNode, { due: Assertion[]; isInline: boolean }> {
    const found = new Map<AnyNode, { due: Assertion[]; isInline: boolean }>();
    for (const { node, around } of this.nodes) {
      if (node.type !== 'CallExpression' || !this.mustCallBack({ node, around })) continue;
      const given = node.arguments.map((one) => this.functions.get(this.textOf(one)) ?? one);
      const due = this.assertions.filter(({ owner }) => owner && given.includes(owner));
      if (!due.some(({ isCertain }) => isCertain)) continue;
      // Of `.then(a).catch(b)` only one is called.
      const chain = around.findLast(
        (one) => one.type === 'CallExpression' && one.start === node.start,
      );
      const whole = chain ?? node;
      const all = [...(found.get(whole)?.due ?? []), ...due];
      found.set(whole, { due: all, isInline: node.arguments.some(isFunction) });
    }
    return found;
  }

  /** What a function that asserts waits for, except in a loop that may be meant to go on. */
  awaited(): AnyNode[] {
    return this.nodes.flatMap(({ node, around }) => {
      if (node.type !== 'AwaitExpression' || around.some(({ type }) => type.includes('While')))
        return [];
      const scope = around.find(isFunction);
      return scope && this.assertions.some(({ owner }) => owner === scope) ? node.argument : [];
    });
  }

  private mustCallBack({ node, around }: Placed<CallExpression>): boolean {
    const callee = this.textOf(node.callee);
    if (MAY_NOT_CALL.test(callee) || SKIPS.test(this.textOf(node))) return false;
    if (node.arguments.some((one) => this.textOf(one) === '[]')) return false;
    if (this.functions.has(callee) || callee.startsWith('process.')) return false;
    return !this.assertions.some((one) => one.node === node || around.includes(one.node));
  }

  /** A call of a function that is certain to reach one of the `known` assertions is one too. */
  private assertionAt({ node, around }: Placed, known: Assertion[]): Assertion[] {
    const evaluated = this.checkIn(node, known);
    if (!evaluated) return [];
    const owner = around.find(isFunction);
    const inside = around.slice(0, owner && around.indexOf(owner));
    const mayLeave = this.nodes.some(
      (other) =>
        other.node.type === 'ReturnStatement' &&
        other.node.end <= node.start &&
        other.around.find(isFunction) === owner,
    );
    const isCertain =
      !mayLeave &&
      !NO_ERROR.test(this.textOf(node)) &&
      !inside.some(({ type }) => BRANCH.test(type));
    const isSkipped = around.some(
      (one) => one.type === 'CallExpression' && SKIPS.test(this.textOf(one)),
    );
    return [{ node: evaluated, owner, isCertain, isSkipped }];
  }

  private checkIn(node: AnyNode, known: Assertion[]): AnyNode | undefined {
    if (node.type === 'IfStatement') {
      const branches = this.text.slice(node.consequent.start, node.end);
      return /\b(?:throw|fail|exit|exitCode)\b/.test(branches) ? node.test : undefined;
    }
    if (node.type !== 'CallExpression') return undefined;
    const [callee, [first]] = [this.textOf(node.callee), node.arguments];
    if (callee === 'process.exit')
      return first?.type === 'ConditionalExpression' ? first : undefined;
    const helper = this.functions.get(callee);
    if (helper)
      return known.some((one) => one.owner === helper && one.isCertain) ? node : undefined;
    return ASSERTS.test(callee) && !FAILS.test(this.textOf(node)) ? node : undefined;
  }

  private textOf({ start, end }: AnyNode): string {
    return this.text.slice(start, end);
  }
}

/** Tests that do not parse are the probe's to report. */
function parsed(text: string): Program | undefined {
  try {
    return parse(text, { ecmaVersion: 'latest', sourceType: 'module' });
  } catch {
    return undefined;
  }
}

export function skipsEveryAssertion(tests: string): boolean {
  const { assertions } = new TestsReader(tests);
  return assertions.length > 0 && assertions.every(({ isSkipped }) => isSkipped);
}

/** Wraps expressions in calls of the harness's `__watch`, each of which hands its value on. */
export function watched(tests: string): WatchedTests {
  const reader = new TestsReader(tests);
  const assertions = reader.assertions.filter(({ isSkipped }) => !isSkipped);
  const lineOf = ({ start }: AnyNode): number => tests.slice(0, start).split('\n').length;
  const wraps = [
    ...reader.awaited().map((node) => ({ node, call: `waits(${lineOf(node)}` })),
    ...[...reader.callbacks()].map(([node, { due, isInline }]) => ({
      node,
      call: `due([${due.map((one) => assertions.indexOf(one)).join()}], ${String(isInline)}`,
    })),
    ...assertions.map(({ node }, number) => ({ node, call: `ran(${number}` })),
  ].sort((a, b) => b.node.end - a.node.end);
  const insertions = [
    ...wraps.map(({ node }) => ({ at: node.end, text: '))' })),
    ...wraps.map(({ node, call }) => ({ at: node.start, text: ` __watch.${call}, (` })),
  ].sort((a, b) => a.at - b.at);
  const parts = insertions.map(
    ({ at, text }, index) => tests.slice(insertions[index - 1]?.at ?? 0, at) + text,
  );
  return {
    tests: parts.join('') + tests.slice(insertions.at(-1)?.at ?? 0),
    assertions: assertions.map(({ node }) => lineOf(node)),
  };
}
