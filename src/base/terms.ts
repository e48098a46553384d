import { t } from './l10n';

const TERMS = new Map(
  Object.entries({
    pending: t`pending`,
    running: t`running`,
    pausing: t`pausing`,
    paused: t`paused`,
    interrupted: t`stopped`,
    completed: t`completed`,
    stopped: t`stopped`,
    plan: t`plan`,
    code: t`code`,
    verify: t`verify`,
    commit: t`commit`,
    notify: t`notify`,
    standard: t`standard`,
    boundary: t`boundary`,
    exception: t`exception`,
    prompt: t`prompt`,
    agent: t`agent`,
    skill: t`skill`,
    baseline: t`baseline`,
    project: t`project`,
    added: t`added`,
    changed: t`changed`,
    deleted: t`deleted`,
    failed: t`failed`,
    denied: t`denied`,
    role: t`role`,
    instruction: t`instruction`,
    constraint: t`constraint`,
    format: t`format`,
    example: t`example`,
    helps: t`helps`,
    hurts: t`hurts`,
    unclear: t`unclear`,
    untested: t`untested`,
    conversation: t`someone to answer it`,
    mcp: t`an MCP server`,
    network: t`the network`,
    repository: t`a repository or a set-up script`,
    other_skill: t`another skill`,
    missing_files: t`files that the test does not hold`,
    documents: t`a way to read documents and images`,
    explore: t`explore`,
    adaptive: t`adaptive`,
    GREEDY: t`mend the worst cases`,
    DIMENSION_FOCUS: t`work on one weakness`,
    SEGMENT_EXPLORE: t`add passages from other skills`,
    CROSS_POLLINATE: t`borrow from another version`,
    RANDOM_SUBSET: t`add and remove passages at random`,
    name: t`name`,
    description: t`description`,
    author: t`author`,
    purpose: t`purpose`,
    provider: t`provider`,
    recomposed: t`recomposed`,
    trimmed: t`trimmed`,
    iterated: t`iterated`,
    Correctness: t`Correctness`,
    Robustness: t`Robustness`,
    Readability: t`Readability`,
    Conciseness: t`Conciseness`,
    Complexity: t`Complexity`,
    Conventions: t`Conventions`,
    Completeness: t`Completeness`,
    Clarity: t`Clarity`,
    Overall: t`Overall`,
  }),
);

/** A stored value, such as a status, a category or a built-in dimension, as the user reads it. */
export const term = (value: string): string => TERMS.get(value) ?? value;

/** The button for each next step of a skill, in the overview and on its page. */
export const STEP_BUTTONS = {
  check: t`Check...`,
  mend: t`Open the File`,
  read: t`Read the Answers`,
  measure: t`Improve...`,
  extend: t`Add Cases...`,
  harder: t`Write Harder Cases...`,
  iterate: t`Improve...`,
  archive: t`Archive`,
  triggers: t`Test Triggers...`,
};

/** What a cell of the grid holds: its score, or in a trigger test whether the skill was loaded. */
export function cellInWords({
  score,
  loaded,
}: {
  score: number | null;
  loaded?: { runs: number; of: number } | undefined;
}): string {
  if (!loaded) return score?.toFixed(0) ?? '';
  if (loaded.runs === 0) return t`not loaded`;
  return loaded.runs === loaded.of ? t`loaded` : t`loaded ${loaded.runs} of ${loaded.of}`;
}
