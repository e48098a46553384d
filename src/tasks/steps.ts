import { join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import type { Page } from 'playwright-core';
import { messageOf } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine, plural, printable } from '../base/text';
import type { z } from '../base/zod';
import { withPage } from '../system/browser';
import { writeText } from '../workspace/storage';
import type { BrowserStep, TaskPlan, Verification } from '../workspace/tasks';
import type { StageContext } from './stage-context';

const STEP_MS = 10_000;
/** A development server compiles a page when it is first asked for. */
const OPEN_MS = 60_000;
const MOST_ERRORS = 200;

export function stepInWords({ action, target, value }: BrowserStep): string {
  return oneLine(`${action} ${target}${value && ` ${JSON.stringify(value)}`}`, 500);
}

/** The rules for the steps of a web project's plan, whether a model or the user wrote them. */
export function stepRules(
  url: string | undefined,
): (plan: TaskPlan, context: z.RefinementCtx) => void {
  return ({ steps }, context) => {
    if (!url) return;
    const refuse = (message: string, ...path: number[]): void =>
      context.addIssue({ code: 'custom', message, path: ['steps', ...path] });
    if (!steps.some(({ action }) => action === 'expect')) refuse('expected at least one "expect"');
    const { origin } = new URL(url);
    for (const [index, { action, target }] of steps.entries()) {
      if (
        action === 'open' &&
        !(URL.canParse(target, url) && new URL(target, url).href.startsWith(`${origin}/`))
      )
        refuse(`only a page of ${origin} can be opened`, index);
    }
  };
}

async function take(
  page: Page,
  { action, target, value }: BrowserStep,
  url: string,
): Promise<void> {
  const element = page.locator(target).filter({ visible: true });
  if (action === 'open') await page.goto(new URL(target, url).href, { timeout: OPEN_MS });
  else if (action === 'click') await element.first().click();
  else if (action === 'fill') await element.first().fill(value);
  else
    await element
      .filter({ hasText: asWords(value) })
      .first()
      .waitFor();
  if (!page.url().startsWith(`${new URL(url).origin}/`))
    throw new Error("It left the project's own origin.");
}

/** So that "Total: 5" is not found in "Total: 50". */
function asWords(text: string): RegExp {
  const escaped = text
    .trim()
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    .replace(/\s+/g, '\\s+');
  return new RegExp(
    `${/^\d/.test(escaped) ? '(?<![\\d.])' : ''}${escaped}${/\d$/.test(escaped) ? '(?!\\.?\\d)' : ''}`,
  );
}

/** Carries out the steps up to the first that fails, with a screenshot of each. `folder` is the attempt's. */
export async function takeSteps(
  job: StageContext,
  steps: readonly BrowserStep[],
  url: string,
  folder: string,
): Promise<Verification> {
  const { task, signal, env, browser = '' } = job;
  const [errors, files] = [[] as string[], [`${folder}/console.log`]];
  const note = (text: string): void => {
    if (errors.length < MOST_ERRORS) errors.push(oneLine(text, 500));
  };
  const all =
    steps[0]?.action === 'open'
      ? steps
      : [{ action: 'open', target: url, value: '' } as const, ...steps];
  const failure = await withPage({ browser, origin: url, env, signal }, async (page) => {
    page.setDefaultTimeout(STEP_MS);
    page.on('pageerror', (error) => note(error.stack ?? error.message));
    page.on(
      'console',
      (message) =>
        message.type() === 'error' && note(`${message.text()} (${message.location().url})`),
    );
    for (const [index, step] of all.entries()) {
      job.onProgress(t`In the browser: ${stepInWords(step)}`);
      const cause = await take(page, step, url).then(() => undefined, messageOf);
      signal.throwIfAborted();
      const file = `${folder}/step-${index + 1}.png`;
      await page.screenshot({ path: join(task.outputDir, file) }).then(
        () => files.push(file),
        () => undefined,
      );
      if (cause === undefined) continue;
      const shown = await page
        .locator('body')
        .innerText()
        .catch(() => '');
      return {
        finding: t`Step ${index + 1} failed in the browser: ${stepInWords(step)}`,
        excerpt: `${printable(stripVTControlCharacters(cause)).trim().slice(0, 600)}\nThe page at ${page.url()} shows: ${oneLine(shown, 1000)}`,
      };
    }
    return undefined;
  });
  await writeText(
    join(task.outputDir, folder, 'console.log'),
    errors.map((line) => `${line}\n`).join(''),
  );
  const logged = errors.slice(0, 5).map((line) => `Console: ${line}`);
  return {
    passed: !failure,
    finding: failure?.finding ?? t`${plural(all.length, 'step')} passed in the browser.`,
    excerpt: [failure?.excerpt ?? [], logged].flat().join('\n'),
    files,
  };
}
