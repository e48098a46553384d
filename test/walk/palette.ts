// Runs every command that asks for its own subject, takes its first offer twice, and cancels. It prints what a user would see.
// Usage: npm run walk -- empty|used|selected [title...]
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { openWorkbench } from '../editor/support/workbench';
import { COMMAND_GROUPS } from '../../src/editor/palette/command-groups';
import { closeApis, startApi } from '../support/api';
import { folder } from '../support/files';
import { LINES } from '../support/lines-world';
import { COMMANDS } from '../editor/support/manifest';
import { releasedFolder } from '../support/released';

const [state = 'used', ...only] = process.argv.slice(2);
const titles = COMMANDS.filter(({ id, when }) =>
  when === 'editorHasSelection'
    ? state === 'selected'
    : COMMAND_GROUPS.some(([, ids]) => ids.includes(id)),
)
  .map(({ title }) => title)
  .filter((title) => title !== 'Try the Example')
  .filter((title) => only.length === 0 || only.some((part) => title.includes(part)));

const dir = state === 'empty' ? folder() : releasedFolder('0.1.0');
if (state !== 'empty' && process.env.SAMPLES)
  cpSync(join(process.env.SAMPLES, 'corpus/skills'), join(dir, '.claude/skills'), {
    recursive: true,
  });
const editor = await openWorkbench({ api: await startApi({ world: LINES }), folder: dir });
const { page } = editor;
await editor.showSidebar();

const PLACES = {
  dialog: '.monaco-dialog-box',
  asks: '.quick-input-widget:not(:has(input[placeholder^="Type the name of a command"]))',
  error: '.notification-toast:has(.codicon-error)',
  says: '.notification-toast:not(:has(.monaco-progress-container.active))',
  opens: '.tab.active:not([aria-label^="SKILL.md"]), .part.panel',
};

/** The first thing that shows and was not there before. */
async function next(before) {
  for (let waited = 0; waited < 4000; waited += 200) {
    await sleep(200);
    for (const [kind, selector] of Object.entries(PLACES)) {
      const [text] = await page.locator(`${selector} >> visible=true`).allInnerTexts();
      const seen = text?.trim() && `${kind}: ${text.replace(/\s+/g, ' ').slice(0, 220)}`;
      if (seen && seen !== before) return seen;
    }
  }
  return undefined;
}

const crashes = [];
for (const title of titles) {
  if (state === 'selected') {
    await page.keyboard.press('ControlOrMeta+P');
    await editor
      .pickRow(/./)
      .waitFor()
      .catch(() => undefined);
    await page.keyboard.insertText('skills/a/SKILL.md');
    await editor.pickRow('SKILL.md').click();
    await page
      .locator('.view-line', { hasText: /Be\scareful/ })
      .dblclick({ position: { x: 60, y: 8 } });
  }
  await editor.command(`Skill Assay: ${title}`);
  const trail = [await next()];
  while (trail.length < 3 && trail.at(-1)?.startsWith('asks')) {
    await page.keyboard.press('Enter');
    trail.push(await next(trail.at(-1)));
  }
  console.log([title, ...trail.map((seen) => seen ?? 'nothing new')].join('\n    '));
  if (/unexpected|undefined|\[object|not found$/i.test(trail.join())) crashes.push(title);

  for (const key of ['Escape', 'Escape']) await page.keyboard.press(key);
  await page.locator('.statusbar').click({ position: { x: 600, y: 8 } });
  if (await page.locator('.part.panel').isVisible()) await page.keyboard.press('ControlOrMeta+J');
  if (await page.locator('.tab').count()) await editor.command('View: Close All Editors');
  if (await page.locator('.notification-toast').count()) await editor.clearToasts();
}
await editor.screenshot(`walk ${state}`);
await editor.close();
await closeApis();
assert.deepEqual(crashes, []);
