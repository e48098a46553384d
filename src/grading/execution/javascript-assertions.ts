import type { AnyNode, CallExpression, Program } from 'acorn';
import { fullAncestor, parse } from '../../base/lazy/javascript';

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

/** The callbacks that one call is handed. */
interface Handover {
  /** Their assertions, of which one has to run. */
  due: Assertion[];
  isInline: boolean;
  /** Whether they come only inside arrays or objects, which may be mere data. */
  isBundled: boolean;
  /** Whether the call is part of an assertion, which may be that the code refuses them. */
  isAsserted: boolean;
  /** Whether the tests call what it returns, as they would a debounced function. */
  isCalled: boolean;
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
const FAILS =
  /^(?:[\w$.]+\.)?(?:fail|ifError)\(|^[\w$.]+\((?:false|0|!e(?:rr(?:or)?)?)[,)]|^(?:assert\.)?(?:strictE|e)qual\((?:true, false|1, [02])[,)]/;
/** As in `if (error) throw error`, which a handler that is never called may hold. */
const NO_ERROR =
  /^if\b[^]*\bthrow \w+\s*(?:[;}]|$)|^[\w$.]+\(e(?:rr(?:or)?)?, (?:null|undefined)\b/;
/** These call back once for each item, if any. */
const ARRAY_METHOD = /\.(?:forEach|map|flatMap|filter|every|some|find\w*|reduce\w*|sort)$/;
/** These call back on their own terms, or not at all. */
const MAY_NOT_CALL =
  /(?:^|\.)(?:test|it|describe|suite|before\w*|after\w*)$|\.(?:fn|method)$|^(?:process|console|Array|Object|JSON)\.|^set(?:Timeout|Interval|Immediate)$/;
const TAKES_BACK = /(?:^|\.)(?:off|un(?:subscribe|register)|cancel|remove\w*)$/;
/** The name of a callback that is not called when all goes well. */
const ON_FAILURE = /err(?:or|back|$)|fail|reject|timeout|never/i;
/** A first argument that may leave nothing to call back about. */
const NOTHING = /^(?:\[\]|\{\}|''|""|null|new (?:Map|Set)\(\)|['"]error['"])$/;
const LEAVES = /\breturn\s*(?:[;}\n]|console\b|$)|\b(?:continue|skip)\b/;
const SKIPS =
  /^(?:x(?:it|test|describe)\(|\w+\.(?:skip|todo)\(|(?:test|it|describe)\([^\n]*?\{ *(?:skip|todo): *(?:true|['"]))/;
const BRANCH = /^(?:If|For|While|DoWhile|Switch|Try|Conditional|Logical)/;

const isFunction = ({ type }: AnyNode): boolean => type.includes('Function');
const contains = (outer: AnyNode, { start, end }: AnyNode): boolean =>
  outer.start <= start && end <= outer.end;

/** Reads where tests assert, and where they wait for the answer. */
class TestsReader {
  readonly assertions: Assertion[];
  private readonly nodes: Placed[] = [];
  private readonly functions = new Map<string, AnyNode>();
  private readonly values = new Map<string, AnyNode>();

  constructor(private readonly text: string) {
    const tree = parsed(text);
    if (tree)
      fullAncestor(tree, (node, _, path) => {
        this.nodes.push({ node, around: path.slice(0, -1).reverse() });
      });
    for (const { node } of this.nodes) {
      if (node.type === 'FunctionDeclaration' && node.id) this.functions.set(node.id.name, node);
      if (node.type === 'VariableDeclarator' && node.init)
        (isFunction(node.init) ? this.functions : this.values).set(this.textOf(node.id), node.init);
    }
    const direct = this.nodes.flatMap((placed) => this.assertionAt(placed, []));
    this.assertions = this.nodes.flatMap((placed) => this.assertionAt(placed, direct));
  }

  /** Those that are neither skipped nor in a helper that nothing uses. */
  live(): Assertion[] {
    const used = new Set(
      this.nodes.flatMap(({ node, around: [parent] }) =>
        node.type === 'Identifier' && !(parent && 'id' in parent && parent.id === node)
          ? node.name
          : [],
      ),
    );
    const unused = [...this.functions].filter(([name]) => !used.has(name));
    return this.assertions.filter(
      ({ node, isSkipped }) => !isSkipped && !unused.some(([, helper]) => contains(helper, node)),
    );
  }

  /** Each call that is handed callbacks which assert. */
  callbacks(): Map<AnyNode, Handover> {
    const found = new Map<AnyNode, Handover>();
    for (const { node, around } of this.nodes) {
      if (node.type !== 'CallExpression' || !this.mustCallBack({ node, around })) continue;
      const given = node.arguments.flatMap((one) => this.carriedBy(one));
      const due = this.assertions.filter(({ owner }) => owner && given.includes(owner));
      if (!due.some(({ isCertain }) => isCertain)) continue;
      // Of `.then(a).catch(b)` only one is called.
      const chain = around.findLast(
        (one) => one.type === 'CallExpression' && one.start === node.start,
      );
      const whole = chain ?? node;
      const all = [...(found.get(whole)?.due ?? []), ...due];
      found.set(whole, {
        due: all,
        isInline: node.arguments.some(isFunction),
        isBundled: !node.arguments.some(
          (one) => isFunction(one) || this.functions.has(this.textOf(one)),
        ),
        isAsserted: this.assertions.some((one) => around.includes(one.node)),
        isCalled: this.isResultCalled(node),
      });
    }
    return found;
  }

  /** The conditions by which the tests choose not to assert. */
  guards(): AnyNode[] {
    return this.nodes.flatMap(({ node }) => {
      const condition = this.conditionOf(node);
      if (!condition || /require\.main|import\.meta/.test(this.textOf(condition))) return [];
      const mayAssert = (one: AnyNode): boolean =>
        this.functions.has(this.textOf(one)) || this.assertions.some((it) => it.node === one);
      const isGuard =
        condition === node ||
        LEAVES.test(this.textOf(node)) ||
        this.nodes.some((one) => contains(node, one.node) && mayAssert(one.node));
      return isGuard ? condition : [];
    });
  }

  /** Each `catch` clause or handler of a rejection, with the code whose errors it takes. */
  handlers(): { handler: AnyNode; covered: AnyNode }[] {
    return this.nodes.flatMap<{ handler: AnyNode; covered: AnyNode }>(({ node }) => {
      if (node.type === 'TryStatement' && node.handler)
        return { handler: node.handler, covered: node.block };
      if (node.type !== 'CallExpression') return [];
      const method = /\.(catch|then)$/.exec(this.textOf(node.callee))?.[1];
      const handler = method && node.arguments[method === 'catch' ? 0 : 1];
      return handler && handler.type !== 'SpreadElement' ? { handler, covered: node } : [];
    });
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

  private conditionOf(node: AnyNode): AnyNode | undefined {
    if (node.type === 'IfStatement' || node.type === 'ConditionalExpression') return node.test;
    if (node.type === 'LogicalExpression') return node.left;
    if (node.type === 'SwitchStatement') return node.discriminant;
    if (node.type === 'ForOfStatement' && /^(?:[\w$.]+\()?\[\]/.test(this.textOf(node.right)))
      return node.right;
    if (node.type === 'CallExpression')
      return /^\w+\.skip$/.test(this.textOf(node.callee)) &&
        node.arguments.length < 2 &&
        !node.arguments.some(isFunction)
        ? node
        : undefined;
    const maySkip = /^\{[^{}]*\bskip\b(?!: *(?:true|false|['"]))/.test(this.textOf(node));
    return node.type === 'ObjectExpression' && maySkip ? node : undefined;
  }

  private mustCallBack({ node, around }: Placed<CallExpression>): boolean {
    const callee = this.textOf(node.callee);
    const given = node.arguments.map((one) => this.textOf(one));
    const [first = ''] = given;
    const leadsWithCallback =
      this.functions.has(first) || node.arguments.slice(0, 1).some(isFunction);
    if (ARRAY_METHOD.test(callee) && leadsWithCallback) return false;
    if (MAY_NOT_CALL.test(callee) || TAKES_BACK.test(callee) || this.functions.has(callee))
      return false;
    if (SKIPS.test(this.textOf(node)) || this.assertions.some((one) => one.node === node))
      return false;
    const value = this.values.get(first);
    if (NOTHING.test(value ? this.textOf(value) : first)) return false;
    if (given.includes('[]') || (first === '0' && given.length === 2)) return false;
    return !around.some(
      (one) => one.type === 'CallExpression' && /rejects|throw/i.test(this.textOf(one.callee)),
    );
  }

  /** The functions that a value is or holds. */
  private carriedBy(node: AnyNode | null | undefined, seen: string[] = []): AnyNode[] {
    if (!node) return [];
    const within = (part: AnyNode | null): AnyNode[] => this.carriedBy(part, seen);
    if (node.type === 'ArrayExpression') return node.elements.flatMap(within);
    if (node.type === 'ObjectExpression') return node.properties.flatMap(within);
    if (node.type === 'SpreadElement') return within(node.argument);
    if (node.type === 'Property')
      return ON_FAILURE.test(this.textOf(node.key)) ? [] : within(node.value);
    if (node.type !== 'Identifier')
      return isFunction(node) && !this.alwaysFails(node) ? [node] : [];
    const { name } = node;
    if (seen.includes(name) || ON_FAILURE.test(name) || this.isIdle(name)) return [];
    return this.carriedBy(this.functions.get(name) ?? this.values.get(name), [...seen, name]);
  }

  private alwaysFails(callback: AnyNode): boolean {
    return this.nodes.some(
      ({ node, around }) =>
        around[1] === callback && (node.type === 'ThrowStatement' || FAILS.test(this.textOf(node))),
    );
  }

  /** A function that the tests compare or take back is not there to be called. */
  private isIdle(name: string): boolean {
    return this.nodes.some(({ node, around: [parent] }) => {
      if (node.type !== 'Identifier' || node.name !== name) return false;
      if (parent?.type !== 'CallExpression') return parent?.type === 'BinaryExpression';
      const callee = this.textOf(parent.callee);
      return parent.callee !== node && (ASSERTS.test(callee) || TAKES_BACK.test(callee));
    });
  }

  private isResultCalled(call: AnyNode): boolean {
    const uses = this.nodes.flatMap(({ node, around: [parent] }) =>
      node === call || (node.type === 'Identifier' && this.values.get(node.name) === call)
        ? { node, parent }
        : [],
    );
    return (
      uses.some(
        ({ node, parent }) =>
          parent?.type === 'CallExpression' &&
          parent.callee === node &&
          parent.arguments.length > 0,
      ) && !uses.some(({ parent }) => parent?.type === 'MemberExpression')
    );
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
  const assertions = reader.live();
  const lineOf = ({ start }: AnyNode): number => tests.slice(0, start).split('\n').length;
  const handlers = reader.handlers();
  const wraps = [
    ...reader.awaited().map((node) => ({ node, call: `waits(${lineOf(node)}` })),
    ...reader.guards().map((node) => ({ node, call: 'excuse(0' })),
    ...handlers
      .filter(({ handler }) => handler.type !== 'CatchClause')
      .map(({ handler, covered: { start, end } }) => ({
        node: handler,
        call: `catches([${start}, ${end}]`,
      })),
    ...[...reader.callbacks()].map(([node, { due, ...traits }]) => {
      const numbers = due.map((one) => assertions.indexOf(one));
      return { node, call: `due(${JSON.stringify({ ...traits, numbers, at: node.start })}` };
    }),
    ...assertions.map(({ node }, number) => ({ node, call: `ran(${number}` })),
  ].sort((a, b) => b.node.end - a.node.end);
  const insertions = [
    ...wraps.map(({ node }) => ({ at: node.end, text: '))' })),
    // A clause need not name its error, so an inner one hears of it first.
    ...handlers.flatMap(({ handler, covered: { start, end } }) =>
      handler.type === 'CatchClause'
        ? [
            { at: start, text: '{ try ' },
            { at: end, text: ` catch (e) { __watch.raised([${start}, ${end}], e); throw e; } }` },
          ]
        : [],
    ),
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
