import assert from 'node:assert/strict';
import axe from 'axe-core';
import { illegibleIn } from './legibility';

const THEMES = [
  ['Light Modern', 'vscode-light'],
  ['Dark High Contrast', 'vscode-high-contrast'],
  ['Dark Modern', 'vscode-dark'],
];

/** All that a theme is to a page: the editor sets variables on its root, and marks on its body. */
const lookOf = (body) => ({
  variables: body.parentElement.style.cssText,
  className: body.className,
  dataset: { ...body.dataset },
});

function putOn(body, { variables, className, dataset }) {
  body.parentElement.style.cssText = variables;
  body.className = className;
  Object.assign(body.dataset, dataset);
}

const looks = new Map();

/** Restyling the whole editor is slow, so each theme is really chosen once, and then put on pages. */
async function learnThemes(editor, body) {
  for (const [theme, bodyClass] of THEMES) {
    await editor.useTheme(theme, bodyClass);
    looks.set(theme, await body.evaluate(lookOf));
  }
}

/** axe-core's serious and critical findings in the document that holds `body`. */
export async function violationsIn(body) {
  await body.evaluate((_, source) => void (globalThis.axe ?? (0, eval)(source)), axe.source);
  const { violations } = await body.evaluate((element) =>
    // The editor owns the document's head.
    globalThis.axe.run(element, { resultTypes: ['violations'], preload: false }),
  );
  return violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .flatMap(({ id, nodes }) =>
      nodes.slice(0, 3).map(({ html, any }) => `${id}: ${html.slice(0, 150)} ${any[0]?.message}`),
    );
}

/** What looks clickable, and cannot take the focus. */
const mouseOnly = (body) =>
  [...body.querySelectorAll('*')]
    .filter((one) => globalThis.getComputedStyle(one).cursor === 'pointer')
    .filter((one) => !one.closest('button, a[href], summary, select, input, label, [tabindex]'))
    .map(({ outerHTML }) => outerHTML.slice(0, 150));

/** How far the page, or the sheet over it, must be scrolled sideways. */
const overflow = ({ ownerDocument: page }) =>
  Math.max(
    ...[page.documentElement, ...page.querySelectorAll('dialog[open]')].map(
      (one) => one.scrollWidth - one.clientWidth,
    ),
  );

/** What is wrong with the open page at this width. */
export async function problemsWhenNarrow(editor, name, width) {
  const body = editor.webview.locator('body');
  const frame = editor.page.locator('iframe.webview.ready >> visible=true');
  await frame.evaluate(({ style }, most) => (style.maxWidth = `${most}px`), width);
  await body.evaluate(async ({ ownerDocument: { defaultView: view } }, most) => {
    while (view.innerWidth > most) await new Promise(view.requestAnimationFrame);
  }, width);
  const [problems, excess] = [await body.evaluate(illegibleIn), await body.evaluate(overflow)];
  await editor.screenshot(`${name} narrow`);
  await frame.evaluate(({ style }) => (style.maxWidth = ''));
  return excess > 0 ? [...problems, `${excess} px too wide for ${width} px`] : problems;
}

/** The open page must pass axe-core in each theme, need no mouse, and be legible in 500 px. */
export async function assertUsable(editor, name) {
  const body = editor.webview.locator('body');
  const problems = await body.evaluate(mouseOnly);
  if (looks.size < THEMES.length) await learnThemes(editor, body);
  for (const [theme, bodyClass] of THEMES) {
    await body.evaluate(putOn, looks.get(theme));
    problems.push(...(await violationsIn(body)).map((one) => `${theme}: ${one}`));
    await editor.screenshot(`${name} ${bodyClass}`);
  }
  problems.push(...(await problemsWhenNarrow(editor, name, 500)));
  assert.deepEqual(problems, [], `${name}:\n${problems.join('\n')}`);
}
