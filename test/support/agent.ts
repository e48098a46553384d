import { folder } from './files';

export const TIDY = `---
name: tidy
description: Tidies configuration files. Use when asked to tidy or sort one.
---

Be careful. Follow [the rules](references/rules.md).
`;

/** A folder with a skill, and one case that has a file to edit. */
export const agentFolder = (testCase = {}, files = {}) =>
  folder({
    'tidy/SKILL.md': TIDY,
    'tidy/references/rules.md': 'Sort the keys.',
    'cases.json': {
      cases: [
        {
          id: 'c1',
          input: 'Tidy app.conf.',
          files: [{ path: 'app.conf', content: 'b=2\na=1\n' }],
          checks: [{ type: 'file_contains', path: 'app.conf', value: 'a=1\nb=2' }],
          ...testCase,
        },
      ],
    },
    ...files,
  });

export const call = (name, input) => ({ tools: [{ name, input }] });
export const bash = (command) => call('Bash', { command });
export const LOAD = call('Skill', { skill: 'lab:tidy' });
export const SORT = bash('sort -o app.conf app.conf');

/**
 * An `intercept` that gives each agent these replies in turn, and then ends its run. A reply may be
 * a function of the agent's own folders, as the CLI told them to the model.
 */
export const scripted =
  (...replies) =>
  (request) => {
    if (request.schema) return undefined;
    // The oldest CLI names the working folder in its system prompt.
    const told = [...request.texts, request.system].join('\n');
    const places = {
      work: /Primary working directory: (.*)/.exec(told)?.[1],
      skill: /Base directory for this skill: (.*)/.exec(told)?.[1],
    };
    const reply = replies[request.turn] ?? { text: 'Done.' };
    return typeof reply === 'function' ? reply(places, request) : reply;
  };
