import { hashOf } from '../base/hash';
import { isRecord, unique } from '../base/values';
import { analyse, type Lesson, recompose } from './editing';
import { propose } from './proposer';
import { type ModelRequest, section } from './request';
import { checkRules, listRules, type VisibleHabit } from './rules';

/** The reply to any request with a schema, except the judge's. */
export function doChore(
  lessons: readonly (Lesson & VisibleHabit)[],
  { system, input, schema }: ModelRequest,
): unknown {
  // Only the top level tells: further down, a user's dimension may have any name.
  const fields = isRecord(schema) && isRecord(schema.properties) ? schema.properties : {};
  if ('segments' in fields) return analyse(lessons, input);
  if ('is_waiting' in fields) return followUp(input);
  if ('answers' in fields)
    return {
      answers: Array<string>(
        Number(/(\d+) in all/.exec(input.slice(input.lastIndexOf('\n')))?.[1]),
      ).fill(knownIn(input)),
    };
  if ('approved' in fields) return { approved: true, message: 'Go ahead.' };
  if ('own_result' in fields)
    return { own_result: 'It works.', reason: 'It is fair.', finding: 'fair' };
  if ('can_be_rebuilt' in fields) return rebuilt(input);
  if ('tested_behaviour' in fields) return issue(input);
  if ('edits' in fields) return propose(input, 0);
  if ('rules' in fields) return listRules(lessons, input);
  if ('verdicts' in fields) return checkRules(lessons, system, input);
  if ('breaches' in fields) return breaches(input);
  if ('skill' in fields) return recompose(input);
  if ('near_misses' in fields) return queries(input);
  if ('dimensions' in fields) return rubric();
  if ('cases' in fields) {
    const asks = (field: string): boolean => JSON.stringify(schema).includes(`"${field}"`);
    return asks('conventions') ? conventions(input) : cases(input, asks);
  }
  return 'tags' in fields ? tags(input) : undefined;
}

const knownIn = (input: string): string => section(input, 'brief') || 'Use your own judgement.';

/** The simulated user tells all of their brief to whoever ends on a question. */
function followUp(input: string): unknown {
  const is_waiting = section(input, 'conversation').trimEnd().endsWith('?');
  return { is_waiting, message: is_waiting ? knownIn(input) : '' };
}

/** It takes the request as it stands, and a later "No, …" as a correction. */
function rebuilt(input: string): unknown {
  const paths = [...section(input, 'surroundings').matchAll(/^Opened (.+) \(/gm)];
  const corrections = [...section(input, 'later').matchAll(/^User: (No\b[^.\n]*)/gm)];
  return {
    missing: '',
    can_be_rebuilt: true,
    name: section(input, 'request').split(' ', 4).join(' '),
    input: section(input, 'request'),
    user_brief: section(input, 'user_answers'),
    expected_output: 'It works.',
    needed_files: paths.map(([, path]) => path),
    corrections: corrections.map(([, quote = '']) => ({ quote, assertion: `Needs no "${quote}"` })),
    assertions: ['The request is met'],
  };
}

/** It has the names that it was told to give, and nothing of the change. */
function issue(input: string): unknown {
  const names = section(input, 'names').split('\n').filter(Boolean);
  return {
    tested_behaviour: 'A simulated behaviour.',
    obstacle: '',
    title: `Problem ${hashOf(input).slice(0, 4)}`,
    body: [
      'Something does not work as it should.',
      ...names.map((name) => `We need ${name}.`),
    ].join(' '),
  };
}

function rubric(): unknown {
  const maxima = { Soundness: 50, Coverage: 30, Usability: 20 };
  return {
    outcome: 'A simulated outcome.',
    name: 'Simulated rubric',
    dimensions: Object.entries(maxima).map(([name, max]) => ({
      name,
      description: `The answer's ${name.toLowerCase()}.`,
      max,
      excellent: 'Nothing is amiss.',
      good: 'One small thing is amiss.',
      weak: 'Something that matters is amiss.',
      poor: 'It is of no use.',
    })),
  };
}

function tags(input: string): unknown {
  const words =
    (section(input, 'skill') || section(input, 'first_cases'))
      .toLowerCase()
      .match(/\p{L}{6,20}/gu) ?? [];
  return { tags: unique([...words, 'simulated', 'general', 'text']).slice(0, 3) };
}

function cases(input: string, asks: (field: string) => boolean): unknown {
  const order = input.slice(input.lastIndexOf('\n'));
  const categories = [...order.matchAll(/(\d+) (\w+)/g)].flatMap(([, count, category]) =>
    Array<unknown>(Number(count)).fill(category),
  );
  return {
    cases: categories.map((category, index) => {
      const topic = hashOf(input, index).slice(0, 24);
      return {
        category,
        purpose: 'A simulated case.',
        name: `Topic ${topic.slice(0, 4)}`,
        input: `Write a function for topic ${topic}.`,
        expected_output: 'It works.',
        criteria: ['The function is complete'],
        ...(asks('user_brief') && { user_brief: `You want topic ${topic} in Python.` }),
        ...(asks('commits') && { commits: [{ message: 'Start', branch: 'main', files: [] }] }),
        ...(asks('stand_ins') && { stand_ins: [] }),
        ...(asks('file_checks') && {
          files: [{ path: 'notes.md', content: `# Topic ${topic}\n` }],
          input: `Write a function for topic ${topic} in solution.py, as notes.md describes.`,
          file_checks: [{ kind: 'file_exists', path: 'solution.py', text: '' }],
        }),
      };
    }),
  };
}

function queries(input: string): unknown {
  const [wanted, unwanted] = input.slice(input.lastIndexOf('\n')).match(/\d+/g) ?? [];
  const write = (count: string | undefined, opening: string): unknown[] =>
    Array.from({ length: Number(count) }, (_, index) => ({
      angle: 'A simulated query',
      query: `${opening} ${hashOf(input, opening, index).slice(0, 40)}`,
    }));
  return {
    should_load: write(wanted, section(input, 'description').slice(0, 30)),
    near_misses: write(unwanted, 'Explain'),
  };
}

function conventions(input: string): unknown {
  const [quote = ''] = section(input, 'skill').trim().split('\n');
  const numbers = [...section(input, 'cases').matchAll(/^## Case (\d+)$/gm)].map(([, number]) =>
    Number(number),
  );
  return {
    cases: numbers.map((number) => ({
      number,
      conventions: [{ quote, criterion: `Follows the rule: ${quote}` }],
    })),
  };
}

/** It understands one kind of rule: `Never say "..."`. */
function breaches(input: string): unknown {
  const count = (part: string, words: string): number => section(input, part).split(words).length;
  return {
    breaches: [...section(input, 'rules').matchAll(/Never say "([^"]+)"/g)]
      .filter(([, words = '']) => count('after', words) > count('before', words))
      .map(([rule]) => ({ rule, reason: 'The edit says it.' })),
  };
}
