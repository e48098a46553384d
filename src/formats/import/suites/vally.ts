import { isRecord, unique } from '../../../base/values';
import { decodeText } from '../../decode';
import { structureIn } from '../check-values';
import { type Fields, fieldsOf, flagOf, listFrom, otherKeys, snakeCase, textOf } from '../fields';
import type { Notes } from '../notes';
import { preparedBy } from '../surroundings';
import { ALWAYS_CHECKED, each, kept, sharing, shellWord, succeeds } from './graders';
import { copied, type SuiteFormat, under } from './suite';
import { serversNeeded, toolChecks } from './tools';

/** The `stimuli` of Vally. */
export const VALLY: SuiteFormat = {
  fits: ({ stimuli }) => Array.isArray(stimuli),

  async inline(top, folder) {
    const bytes = await folder.nearest('.vally.yaml');
    const { environments } = fieldsOf(bytes && structureIn(decodeText(bytes).value));
    const named = (owner: Fields): Fields => {
      const { environment } = owner;
      const isKnown = isRecord(environments) && typeof environment === 'string';
      return isKnown ? { ...owner, environment: environments[environment] ?? environment } : owner;
    };
    return { ...named(top), stimuli: listFrom(top.stimuli).map(fieldsOf).map(named) };
  },

  reshape: ({ stimuli, environment, ...top }, notes) => ({
    ...top,
    skill: fieldsOf(top.tags).skill,
    cases: listFrom(stimuli).map((one) => toRecord(fieldsOf(one), environment, notes)),
  }),
};

function toRecord(stimulus: Fields, shared: unknown, notes: Notes): Fields {
  const { environment, graders, rubric, constraints, ...rest } = stimulus;
  const { expect_skills, reject_skills, expect_tools, reject_tools, ...limits } =
    fieldsOf(constraints);
  const { servers, fields } = readEnvironments([shared, environment], notes);
  const checks = [
    ...listFrom(graders)
      .map(fieldsOf)
      .flatMap((one) => sharing(toChecks(one, servers, rubric), one.weight)),
    ...each(expect_skills, 'value', { type: 'skill_used' }),
    ...each(reject_skills, 'value', { type: 'not_skill_used' }),
    ...listFrom(expect_tools).flatMap((name) => toolChecks({ name }, servers)),
    ...listFrom(reject_tools).flatMap((name) => toolChecks({ name, isBan: true }, servers)),
    ...each(rubric, 'text', { type: 'assertion' }),
  ];
  return {
    id: rest.name,
    ...rest,
    ...under('constraints', limits),
    ...fields,
    checks,
    mocks: serversNeeded(rest, checks, servers),
  };
}

/** The suite's environment, with a stimulus's own on top. */
function readEnvironments(given: unknown[], notes: Notes): { servers: string[]; fields: Fields } {
  for (const name of given.filter((one) => typeof one === 'string'))
    notes.warn(
      'these environments are in no .vally.yaml that can be read, so their cases lack them',
      name,
    );
  const all = given.map(fieldsOf);
  const joined = (key: string): unknown[] => all.flatMap((one) => listFrom(one[key]));
  const known = ['files', 'commands', 'git', 'mcp_servers'];
  notes.unused(all.flatMap((one) => otherKeys(one, known)).map((key) => `environment/${key}`));
  const { source, url, ref } = fieldsOf(joined('git').at(-1));
  const fetch = `git init -q && git fetch -q ${shellWord(url)} ${shellWord(ref ?? 'HEAD')} && git checkout -q FETCH_HEAD`;
  return {
    servers: unique(joined('mcp_servers').filter(isRecord).flatMap(Object.keys)),
    fields: {
      files: joined('files')
        .map(fieldsOf)
        .map(({ src, dest = src }) => copied(textOf(src), textOf(dest))),
      ...preparedBy([...(url ? [fetch] : []), ...joined('commands')]),
      ...(source !== undefined && {
        repo: { path: textOf(source), ...(ref !== undefined && { commit: textOf(ref) }) },
      }),
    },
  };
}

function toChecks(grader: Fields, servers: string[], rubric: unknown): Fields[] {
  const type = snakeCase(textOf(grader.type));
  const config = fieldsOf(grader.config);
  const whole = { ...grader, type };
  if (grader.turn !== undefined) return kept(whole, 'they look at one turn of a conversation');
  switch (type.replace('_not_', '_')) {
    case 'completed':
    case 'exit_success':
      return kept(whole, ALWAYS_CHECKED);
    case 'output_contains':
      return [{ ...config, type, ignore_case: !flagOf(config.case_sensitive) }];
    case 'output_matches':
    case 'file_contains':
    case 'file_matches':
      return [{ ...config, type }];
    case 'file_exists':
      return [{ ...config, type, created: false }];
    case 'prompt':
      // With no prompt of its own, the judge goes by the stimulus's rubric.
      if (!config.prompt) return rubric ? [] : kept(whole);
      return [{ type: 'assertion', text: config.prompt }];
    case 'skill_invocation':
      return [
        ...each(config.required, 'value', { type: 'skill_used' }),
        ...each(config.disallowed, 'value', { type: 'not_skill_used' }),
      ];
    case 'tool_calls':
    case 'shell_command_invoked':
      return [
        ...listFrom(config.required).flatMap((one) => callChecks(one, false, servers)),
        ...listFrom(config.disallowed).flatMap((one) => callChecks(one, true, servers)),
        ...(otherKeys(config, ['required', 'disallowed']).length > 0 ? kept(whole) : []),
      ];
    case 'run_command':
      return commandChecks(config) ?? kept(whole);
    default:
      return kept(whole);
  }
}

function callChecks(entry: unknown, isBan: boolean, servers: string[]): Fields[] {
  const call = isRecord(entry) ? fieldsOf(entry) : { name: entry };
  const { name = 'bash', args, ...given } = call;
  const { command, path, ...rest } = { ...given, ...fieldsOf(args) };
  const others = otherKeys(rest, 'description' in given ? ['description'] : []);
  if (others.length > 0 || (command && path)) return kept({ ...call, type: 'tool_calls' });
  return toolChecks({ name, command, path, isBan }, servers);
}

function commandChecks(config: Fields): Fields[] | undefined {
  const { command, args, sub_path, timeout, expected_exit_code = 0, ...rest } = config;
  if (otherKeys(rest).length > 0 || textOf(expected_exit_code) !== '0') return undefined;
  const line = [textOf(command), ...listFrom(args).map(shellWord)].join(' ');
  return [succeeds(sub_path ? `cd ${shellWord(sub_path)} && ${line}` : line, timeout)];
}
