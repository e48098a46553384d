import { escapeRegExp } from '../formats/checks/patterns';
import type { Snapshot } from '../system/snapshot';
import type { Work } from './work';

const USUAL_NAMES = String.raw`(CLAUDE|AGENTS)\.md|\.claude/rules(/[\w./-]*\w)?`;

const patternOf = (paths: readonly string[]): RegExp =>
  new RegExp(String.raw`(?<![\w-])(${[...paths.map(escapeRegExp), USUAL_NAMES].join('|')})`, 'g');

/** A text without the names of the instructions under test, which are at `paths`. */
export function unnamed(text: string, paths: readonly string[] | undefined): string {
  return paths ? text.replace(patternOf(paths), 'notes') : text;
}

/** An agent's work with no sign of whether it had those instructions: not their text, and no call on them. */
export function withoutInstructions(work: Work, paths: readonly string[] | undefined): Work {
  if (!paths) return work;
  const isNamedIn = (text: string): boolean => unnamed(text, paths) !== text;
  // A nested file may have been laid at the root, with its imports.
  const isOwn = (path: string): boolean => paths.some((own) => `/${own}`.endsWith(`/${path}`));
  const others = (files: Snapshot): Snapshot =>
    new Map([...files].filter(([path]) => !isOwn(path)));
  return {
    ...work,
    before: others(work.before),
    after: others(work.after),
    calls: work.calls.filter(({ input }) => !isNamedIn(JSON.stringify(input ?? {}))),
  };
}
