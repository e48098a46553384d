import { assay } from './quick-assay';

const FLAGS = '-b cases.json --name p --concurrency 1 --yes --json'.split(' ');

/** Compares a skill on cases.json, as the project "p". */
export const compareOn = (api, cwd, skill, more = '') =>
  assay(api, cwd, ['compare', skill, ...FLAGS, ...more.split(' ').filter(Boolean)]);

export const answerOf = async (api, cwd, variant, caseId = 'c1') =>
  (await assay(api, cwd, ['result', 'p', variant, caseId, '--json'])).json.result;

/** What each of an agent's tool calls gave back. */
export const outputsOf = ({ agent }) =>
  agent.timeline.filter(({ kind }) => kind === 'tool').map(({ output }) => output);

/** The messages of a request that are the user's and the assistant's, each as one text. */
export const messagesOf = ({ raw }) =>
  JSON.parse(raw)
    .messages.filter(({ role }) => role !== 'system')
    .map(({ content }) =>
      [content]
        .flat()
        .map((block) => block.text ?? (typeof block === 'string' ? block : JSON.stringify(block)))
        .join('\n'),
    );

export const skillFile = (name, body, fields = '') =>
  `---\nname: ${name}\ndescription: Use for ${name} questions.\n${fields}---\n${body}\n`;
