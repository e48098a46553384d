// A stored setting is listed under its key, which programs read. These are the same facts for a person.
import { t } from '../../src/base/l10n';
import { term } from '../../src/base/terms';

const SETTINGS = new Map(
  Object.entries({
    fresh: t`Got every answer again, reusing nothing`,
    race: t`Raced (losing skills are dropped early)`,
    skip_exec: t`Left out the checks that run code`,
    concurrency: t`Limit on calls at the same time`,
    warm_workers: t`Reused Claude Code processes between calls`,
    effort: t`Effort set for this project`,
    judge_effort: t`The judge's effort set for this project`,
    'agent.max_turns': t`Limit on an agent's turns, per answer`,
    'agent.max_cost_usd': t`Limit on an agent's cost, per answer (USD)`,
    'agent.bash': t`Agents may run Bash commands`,
  }),
);

const PURPOSES = new Map(
  Object.entries({
    test_exec: t`answering`,
    scoring: t`judging`,
    simulated_user: t`the simulated user`,
    auto_tag: t`suggesting tags`,
    baseline_gen: t`writing cases`,
    analysis: t`analyzing`,
    recompose: t`recomposing`,
    iterate: t`iterating`,
    chat: t`chats`,
    compress: t`shortening chats`,
    task: t`tasks`,
  }),
);

export function factLabel(label: string): string {
  const [, scenario = '', field] = /^scenarios\.(\w+)\.(\w+)$/.exec(label) ?? [];
  const purpose = PURPOSES.get(scenario) ?? scenario;
  if (field === 'model') return t`Model for ${purpose}`;
  if (field === 'retries') return t`Retries for ${purpose}`;
  if (field === 'timeout_seconds') return t`Time limit for ${purpose}, in seconds`;
  return SETTINGS.get(label) ?? label;
}

export function factValue(label: string, value: string): string {
  if (label === t`Mode`) return term(value);
  if (value === 'true') return t`Yes`;
  return value === 'false' ? t`No` : value;
}
