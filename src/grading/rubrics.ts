import type { Dimension, Rubric } from '../formats/rubric';

type Meanings = [excellent: string, good: string, weak: string, poor: string];

/** The four levels start at 90%, 70%, 40% and 0% of the maximum. */
function dimension(
  key: string,
  name: string,
  max: number,
  description: string,
  meanings: Meanings,
): Dimension {
  const starts = [90, 70, 40, 0].map((percent) => Math.ceil((max * percent) / 100));
  const levels = meanings.map((meaning, index) => ({ from: starts[index] ?? 0, meaning }));
  return { key, name, max, description, levels };
}

export const CODE_RUBRIC: Rubric = {
  id: 'code',
  name: 'Code',
  dimensions: [
    dimension(
      'functional_correctness',
      'Correctness',
      30,
      'The code does what was asked, with a right algorithm, and meets the expected output.',
      [
        'Right for every stated requirement and every ordinary input.',
        'Right in the main, but misses a minor requirement or an uncommon input.',
        'The approach is sound, but ordinary inputs give wrong results or a major part is missing.',
        'Does not run, or solves a different problem.',
      ],
    ),
    dimension('robustness', 'Robustness', 20, 'Errors and edge values are dealt with.', [
      'Every edge value and failure that this task can meet has a sensible outcome.',
      'The likely edge values are dealt with; a rare one is not.',
      'Works on the usual path only, or hides errors.',
      'Crashes or silently goes wrong on likely input.',
    ]),
    dimension(
      'readability',
      'Readability',
      15,
      'Names, structure, and comments where they are needed.',
      [
        'Clear at first reading: telling names, and comments only where the code cannot speak.',
        'Clear, apart from a vague name or a missing or needless comment.',
        'Takes effort to follow.',
        'Obscure or misleading.',
      ],
    ),
    dimension('conciseness', 'Conciseness', 15, 'Nothing is redundant, in the code or around it.', [
      'Nothing could be removed without loss.',
      'A little repetition or padding.',
      'Much repetition, dead code, or material that nobody asked for.',
      'Mostly padding.',
    ]),
    dimension(
      'complexity_control',
      'Complexity',
      10,
      'Nesting is shallow and the work is divided sensibly.',
      [
        'As simple as the problem allows; each part has one job.',
        'One needless level of nesting or abstraction.',
        'Deep nesting, overlong functions or over-engineering.',
        'Too tangled to change safely.',
      ],
    ),
    dimension(
      'format_compliance',
      'Conventions',
      10,
      "The code follows its language's conventions, and any form that the task asks for.",
      [
        'Idiomatic in naming, layout and style.',
        'A few small departures.',
        'Frequent departures, or not in the form that was asked for.',
        'Ignores the conventions.',
      ],
    ),
  ],
};

export const GENERAL_RUBRIC: Rubric = {
  id: 'general',
  name: 'General',
  dimensions: [
    dimension(
      'task_fulfilment',
      'Fulfilment',
      35,
      'The answer does all that was asked, and has what the expected output describes.',
      [
        'Delivers every part, ready to use.',
        'Delivers the main part; a minor one is missing or thin.',
        'Delivers only part, or generic material where the task called for specifics.',
        'Does not deliver what was asked.',
      ],
    ),
    dimension(
      'accuracy',
      'Accuracy',
      25,
      'Facts and reasoning are sound, and nothing is made up.',
      [
        'No error; what is uncertain is marked so.',
        'A small slip that would not mislead.',
        'An error or unsupported claim that could mislead.',
        'Wrong in the main, or invents facts, sources or actions taken.',
      ],
    ),
    dimension(
      'instruction_following',
      'Instructions',
      15,
      "The task's limits on form, length, tone, language and audience are kept.",
      [
        'Keeps every limit, and suits its audience.',
        'Bends one minor limit.',
        'Breaks a clear limit.',
        'Ignores the limits.',
      ],
    ),
    dimension('clarity', 'Clarity', 15, 'The answer is well ordered and easy to act on.', [
      'Clear at first reading, with the main point easy to find.',
      'Clear, apart from a muddled passage.',
      'Takes effort to follow.',
      'Confusing or contradictory.',
    ]),
    dimension('economy', 'Economy', 10, 'The answer is no longer than it needs to be.', [
      'Nothing could be removed without loss.',
      'A little repetition or preamble.',
      'Much padding, or material that nobody asked for.',
      'Mostly padding.',
    ]),
  ],
};

export const NO_RUBRIC: Rubric = { id: 'none', name: 'Checks only', dimensions: [] };

export const RUBRICS: readonly Rubric[] = [CODE_RUBRIC, GENERAL_RUBRIC, NO_RUBRIC];

export const RUBRIC_IDS = RUBRICS.map(({ id }) => id);
