import { t } from '../../base/l10n';
import { unique } from '../../base/values';
import { z } from '../../base/zod';
import type { Mock, Surroundings } from '../../formats/case';
import { escapeRegExp } from '../../formats/checks/patterns';
import type { Mode } from '../../formats/mode';
import type { NeedKind } from '../../formats/needs/need';
import { wantsOfSkill } from '../../formats/needs/of-skill';
import { surroundingProblems } from '../../formats/surroundings/problems';
import { nameOfStandIn } from '../../formats/surroundings/stand-ins';
import type { SkillBody } from '../../workspace/asset-kinds';
import { readingList } from '../skill-files';
import type { Source } from '../source';
import { fixtureFields } from './generate-fixtures';

/** What the cases for a skill need around them. Of the skill's text, it holds only the names of tools. */
export interface CaseSetting {
  user: boolean;
  repository: boolean;
  /** MCP tools by their full names, commands with their first words, or a line that speaks of a service. */
  services: string[];
}

export const NO_SETTING: CaseSetting = { user: false, repository: false, services: [] };

const MOST_SERVICES = 25;
const MCP_TOOL = /\bmcp__[\w-]+?__[\w-]*\w/g;
/** How a skill names a tool without its server. */
const BARE_TOOL = /(?<=`)[a-z]+(?:[_-][a-z]+)+(?=[`(])/g;
const REMOTE_COMMAND =
  /(?<![\w./-])(gh|az|azd|aws|gcloud|kubectl|glab|vercel|heroku|wrangler|hf)( [a-z][a-z-]+){1,2}|\bcurl\b/g;

export function settingFor(
  { body, notNeeded = [] }: Pick<Source<SkillBody>, 'body' | 'notNeeded'>,
  mode: Mode,
): CaseSetting {
  const wants = wantsOfSkill(body).filter(({ kind }) => !notNeeded.includes(kind));
  const has = (wanted: NeedKind): boolean => wants.some(({ kind }) => kind === wanted);
  if (mode === 'prompt') return { ...NO_SETTING, user: has('conversation') };
  const text = [body.content, ...readingList(body).map(({ content }) => content)].join('\n');
  const tools = text.match(MCP_TOOL) ?? body.content.match(BARE_TOOL) ?? [];
  const usesMcp = has('mcp') || (body.content.search(MCP_TOOL) >= 0 && !notNeeded.includes('mcp'));
  const services = [
    ...(usesMcp ? (tools.length > 0 ? tools : ['the MCP tools that the task calls for']) : []),
    ...(has('network') || has('repository') ? (text.match(REMOTE_COMMAND) ?? []) : []),
  ];
  return {
    user: has('conversation'),
    repository: has('repository'),
    services: unique(services).slice(0, MOST_SERVICES),
  };
}

const text = z.string().min(1);
const FIELDS = {
  user_brief: text,
  commits: z
    .array(z.object({ message: text, branch: text, files: fixtureFields.files }))
    .min(1)
    .max(6),
  stand_ins: z
    .array(
      z.object({
        name: text,
        description: z.string(),
        parameters: z.array(text),
        when: z.string(),
        reply: z.string(),
      }),
    )
    .max(25),
};
export type WrittenSurroundings = Partial<z.infer<z.ZodObject<typeof FIELDS>>>;

const RULES: Record<keyof typeof FIELDS, string> = {
  user_brief: `what the user knows and wants and has not written, in two to five sentences addressed to them as "you". A simulated user answers the model's questions from it, and volunteers nothing. Leave one or two facts that the task needs out of the input, as real users do, and put them here; the expected output and the criteria may rely on them. Put no answer and no criterion in it.`,
  commits: `the history of the folder, which is a git repository: two to five commits, the oldest first. Each has a message, its branch ("main" first) and the whole content of each file that it adds or changes. The folder is left on the last commit's branch, and "files" then lie over it as changes that are not committed, so give none there for a clean tree. There is no remote.`,
  stand_ins: `canned replies for the outside services that the task calls for, which the part "services" names. Give one for every call that a sound approach to this case is likely to make, for reads and for writes, and put the data that the task needs in the replies. Each has a name, which is a command such as "gh" or an MCP tool in full such as "mcp__tracker__get_issue"; a description and the names of its parameters, both for an MCP tool only; "when", a few characters that the call's arguments must hold, such as "pr view", or empty to fit every call; and the reply, as the real service would give it. The first that fits replies, so put narrow ones first, and end each MCP tool with one that fits every call.`,
};

function fieldsIn({ user, repository, services }: CaseSetting): (keyof typeof FIELDS)[] {
  const wanted = { user_brief: user, commits: repository, stand_ins: services.length > 0 };
  return (['commits', 'stand_ins', 'user_brief'] as const).filter((field) => wanted[field]);
}

/** The fields that the writer must add to each case, and what it is told of them. */
export const surroundingFields = (setting: CaseSetting): z.ZodRawShape =>
  Object.fromEntries(fieldsIn(setting).map((field) => [field, FIELDS[field]]));
export const surroundingRules = (setting: CaseSetting): string =>
  fieldsIn(setting)
    .map((field) => `\n- ${field}: ${RULES[field]}`)
    .join('');

/** Undefined when they cannot be used, since the case may rest on them. None of them is a command or a host. */
export function readSurroundings({
  user_brief,
  commits,
  stand_ins = [],
}: WrittenSurroundings): Surroundings | undefined {
  const mocks = stand_ins.map(({ name, description, parameters, when, reply }): Mock => {
    const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
    const properties = Object.fromEntries(parameters.map((parameter) => [parameter, {}]));
    const callee = server
      ? { server, tool, description, input_schema: { type: 'object', properties } }
      : { command: name.split(' ', 1).join() };
    return { ...callee, ...(when && { when: escapeRegExp(when) }), reply };
  });
  const written = {
    ...(user_brief && { user: { brief: user_brief } }),
    ...(commits && { repo: { commits } }),
    ...(mocks.length > 0 && { mocks }),
  };
  return surroundingProblems(written).length === 0 ? written : undefined;
}

/** What a case has around it, for whoever must decide what can apply to it. */
export function surroundingsInWords({ user, repo, mocks = [] }: Surroundings): string {
  const branch = repo?.commits?.at(-1)?.branch;
  return [
    user && 'The user replies when asked.',
    repo && `The folder is a git repository${branch ? `, on the branch ${branch}` : ''}.`,
    mocks.length > 0 &&
      `These reply as the real ones would: ${unique(mocks.map(nameOfStandIn)).join(', ')}.`,
  ]
    .map((sentence) => (sentence ? `\n(${sentence})` : ''))
    .join('');
}

/** Surroundings of the kinds that will be written, for a quote that comes before them. */
export function sampleSurroundings({ user, repository, services }: CaseSetting): Surroundings {
  const stand_ins = services.map((service) => {
    const name =
      service.startsWith('mcp__') || service.match(REMOTE_COMMAND) ? service : 'mcp__server__tool';
    return { name, description: '', parameters: [], when: '', reply: '' };
  });
  const commits = repository ? [{ message: t`a history`, branch: 'main', files: [] }] : undefined;
  return readSurroundings({ user_brief: user ? t`a brief` : undefined, commits, stand_ins }) ?? {};
}
