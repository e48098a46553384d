import { posix } from 'node:path';
import { AssayError } from '../../base/errors';
import { t } from '../../base/l10n';
import { listOf, plural } from '../../base/text';
import { unique } from '../../base/values';
import type { Attachment, TestCase } from '../../formats/case';
import { onePerKind, type Want, wantsInWords } from '../../formats/needs/need';
import { needsOfCase } from '../../formats/needs/of-case';
import { fieldText, parseSkill } from '../../formats/skill';
import { isSkillFile, textOf } from '../../library/skill-files';
import type { SkillBody } from '../../workspace/asset-kinds';
import type { LeftOut } from '../../workspace/projects/project-config';
import { competesWith } from '../agent/instructions';
import { type Trial, withholding } from '../design';
import { namesOf } from '../report/health';
import type { CheckCounting } from '../scheme';

/** Prompt mode forces the skill on every case, also on one that says that it should not load. */
export function sortOutNegatives(
  trials: Trial[],
  { mode, skipsNegatives }: CheckCounting & { skipsNegatives?: boolean | undefined },
): { trials: Trial[]; notes: string[] } {
  const others = trials.filter(({ testCase }) => testCase.should_trigger !== false);
  if (mode === 'agent' || others.length === trials.length) return { trials, notes: [] };
  const cases = plural(trials.length - others.length, 'case');
  if (!skipsNegatives) {
    const note = t`The skill should not load in ${cases}. Prompt mode always gives it, so agent mode or a trigger test is fairer.`;
    return { trials, notes: [note] };
  }
  if (others.length === 0) {
    const message = t`In all of its cases the skill should not load, so they suit only a trigger test.`;
    throw new AssayError('INVALID_FILE', message);
  }
  const note = t`Skipped: ${cases} in which the skill should not load. A trigger test checks that.`;
  return { trials: others, notes: [note] };
}

/** The same for every variant, and settled before any answer is seen, so it favours none. */
export function runnableOf(
  all: readonly Trial[],
  skills: readonly SkillBody[],
  counting: CheckCounting,
): { trials: Trial[]; leftOut: LeftOut[] } {
  const [trials, leftOut] = [[] as Trial[], [] as LeftOut[]];
  for (const whole of all) {
    const own = whole.testCase.files.filter((file) => skills.some((one) => isPartOf(one, file)));
    const committed = (whole.testCase.repo?.commits ?? [])
      .flatMap(({ files }) => files)
      .filter((file) => skills.some((one) => one.place !== undefined && isPartOf(one, file)));
    const trial = withholding(whole, unique([...own, ...committed].map(({ path }) => path)));
    // A trigger test ends at Claude's first choice, before anything else could be wanted.
    const needs = counting.triggers
      ? []
      : [
          ...needsOfCase(trial.testCase, counting).filter(({ met }) => !met),
          ...inputsAmong(own, whole.testCase),
        ];
    if (needs.length === 0) trials.push(trial);
    else {
      const wants = onePerKind(needs).map(({ kind, detail }) => ({ kind, detail }));
      leftOut.push({ id: trial.id, ...namesOf(trial), needs: wants });
    }
  }
  return { trials, leftOut };
}

const skillNameIn = (text: string): string | undefined =>
  fieldText(parseSkill(text).value.fields, 'name');

/** Its SKILL.md in any version, or one of its other files as it is now. */
function isPartOf(skill: SkillBody, { path, content, base64 }: Attachment): boolean {
  if (content === skill.content) return true;
  if (skill.place !== undefined) return competesWith(skill, path);
  if (isSkillFile(posix.basename(path))) {
    const name = skillNameIn(content ?? '');
    return name !== undefined && name === skillNameIn(skill.content);
  }
  // A copy among the cases' own files was put there to be an input.
  if (/(^|\/)evals\//.test(path)) return false;
  return Object.entries(skill.files).some(
    ([own, bytes]) =>
      `/${path}`.endsWith(`/${own}`) &&
      (content === undefined ? bytes.toString('base64') === base64 : textOf(bytes) === content),
  );
}

/** A file of the skill that is the task's data, and no instruction: the control could not do without it. */
function inputsAmong(own: readonly Attachment[], { input }: TestCase): Want[] {
  return own
    .filter(({ path }) => !/\.md$/i.test(path) && input.includes(posix.basename(path)))
    .map(({ path }) => ({ kind: 'missing_files', detail: path }));
}

export function leftOutNotes(
  leftOut: readonly LeftOut[],
  running: number,
  skipExec = false,
): string[] {
  if (leftOut.length === 0) return [];
  const share = t`${leftOut.length} of ${plural(leftOut.length + running, 'case')}`;
  const names = leftOut.map(({ name, title = name }) => title);
  const wants = wantsInWords(leftOut.flatMap(({ needs }) => needs));
  return [
    t`${share} cannot be run here without ${wants}. You pay nothing and get no score for ${listOf(names)}.`,
    ...(skipExec &&
    leftOut.some(({ needs }) =>
      needs.some(({ kind }) => kind === 'repository' || kind === 'network'),
    )
      ? [
          t`A case's set-up command or network access needs your consent, which this run does not have. Start it again, and allow them.`,
        ]
      : []),
  ];
}

export function withheldNotes(trials: readonly Trial[]): string[] {
  const paths = unique(trials.flatMap(({ withheld = [] }) => withheld));
  if (paths.length === 0) return [];
  return [
    t`The cases attach ${listOf(paths)}, which is part of the skill under test. It is left out of them, because otherwise the run with no skill would see the skill too.`,
  ];
}
