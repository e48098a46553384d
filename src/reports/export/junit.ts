import { caseOutcome, type CaseOutcome } from '../case-outcome';
import type { ReportFile } from '../report';

/** What XML 1.0 cannot hold even as a reference, and the other control codes. */
const UNFIT = /[^\P{Cc}\t\n\r]|[\p{Cs}\uFFFE\uFFFF]/gu;

const escaped = (text: string): string =>
  text.replace(UNFIT, '\uFFFD').replace(/[&<>"\r]/g, (mark) => `&#${mark.charCodeAt(0)};`);

function element(
  name: string,
  attributes: Record<string, string | number>,
  ...inner: string[]
): string {
  const pairs = Object.entries(attributes).map(
    ([key, value]) => ` ${key}="${escaped(String(value))}"`,
  );
  return `<${name}${pairs.join('')}>${inner.join('')}</${name}>\n`;
}

const FLAKY = element('properties', {}, element('property', { name: 'flaky', value: 'true' }));
const TAGS = { failed: 'failure', errored: 'error', skipped: 'skipped' };

function tally(outcomes: readonly CaseOutcome[]): Record<string, number> {
  const count = (wanted: CaseOutcome['state']): number =>
    outcomes.filter(({ state }) => state === wanted).length;
  return {
    tests: outcomes.length,
    failures: count('failed'),
    errors: count('errored'),
    skipped: count('skipped'),
  };
}

/** A suite for each skill, and a test for each case. The control is no test. */
export function toJunit(
  { report: { project, ranking }, details, facts }: ReportFile,
  passScore: number,
): string {
  const mark = project.simulated ? ' (simulated)' : '';
  const properties = facts.map(({ label, value }) => element('property', { name: label, value }));
  const suites = ranking
    .filter(({ control }) => !control)
    .map(({ variant, label, flaky_cases }) => {
      const name = label + mark;
      const tests = details.map((detail) => ({
        name: detail.name,
        isFlaky: flaky_cases.includes(detail.id),
        ...caseOutcome(
          detail.answers.filter((answer) => answer.variant === variant),
          passScore,
        ),
      }));
      const cases = tests.map(({ name: title, isFlaky, state, summary, reasons, output }) =>
        element(
          'testcase',
          { name: title, classname: name },
          isFlaky ? FLAKY : '',
          state === 'passed'
            ? ''
            : element(TAGS[state], { message: summary }, escaped(reasons.join('\n'))),
          element('system-out', {}, escaped(output)),
        ),
      );
      const inner = [element('properties', {}, '\n', ...properties), cases.join('')];
      return { tests, xml: element('testsuite', { name, ...tally(tests) }, '\n', ...inner) };
    });
  const totals = { name: project.name + mark, ...tally(suites.flatMap(({ tests }) => tests)) };
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element('testsuites', totals, '\n', ...suites.map(({ xml }) => xml))}`;
}
