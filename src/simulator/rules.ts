import { section } from './request';

/** What the simulated checker knows of a habit. */
export interface VisibleHabit {
  cue: RegExp;
  mark: string;
}

const CONDITION = /^(?:If|When) ([^,]+), (.+)/;

/** Each item of a list is a rule, and so is any other piece that holds a habit's cue. */
export function listRules(habits: readonly VisibleHabit[], input: string): unknown {
  const pieces = [...section(input, 'skill').matchAll(/^\[(\d+)\] ([-*] |\d+\. )?(.+)/gm)];
  return {
    rules: pieces
      .filter(([, , bullet, words = '']) => bullet ?? habits.some(({ cue }) => cue.test(words)))
      .map(([, number, , quote = '']) => {
        const [, when = '', text = quote] = CONDITION.exec(quote) ?? [];
        return { pieces: [Number(number)], quote, when, text };
      }),
  };
}

/**
 * A rule applies unless the task lacks the last word of its condition. A habit is followed where
 * its mark shows. Of the other rules, a ban is always kept, and the rest never are.
 */
export function checkRules(
  habits: readonly VisibleHabit[],
  system: string,
  input: string,
): unknown {
  const [task, answer] = [section(input, 'task'), section(input, 'answer')];
  const rules = [
    ...section(system, 'rules').matchAll(/^(\d+)\. (.+)(?:\n +Applies when: (.+))?/gm),
  ];
  return {
    verdicts: rules.map(([, number, text = '', when = '']) => {
      const mark = habits.find(({ cue }) => cue.test(text))?.mark;
      const applies = task.includes(when.split(' ').at(-1) ?? '');
      const isKept = mark === undefined ? /^(Never|Do not)\b/i.test(text) : answer.includes(mark);
      return {
        rule: Number(number),
        quote: applies && isKept ? (mark ?? '') : '',
        verdict: applies ? (isKept ? 'followed' : 'broken') : 'not_applicable',
      };
    }),
  };
}
