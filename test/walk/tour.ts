// Photographs each page on the example skills, into .test-output/. In English it also retakes the manual's pictures.
// Usage: npm run tour [-- zh-cn]
import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { EXAMPLE_WORLD } from '../../src/simulator/example-world';
import { assertUsable } from '../editor/support/usability';
import { openWorkbench } from '../editor/support/workbench';
import { closeApis, startApi } from '../support/api';
import { assay } from '../support/assay';
import { folder, readJson, ROOT, write } from '../support/files';

const SKILLS = ['careful-python', 'terse-python', 'tutor-python'];
const QUERIES = [
  { query: 'Write a production-ready Python function that parses a date.', should_trigger: true },
  { query: 'Tell me a joke about cats.', should_trigger: false },
];
const [locale] = process.argv.slice(2);
const words = locale ? readJson(ROOT, `l10n/bundle.l10n.${locale}.json`) : {};
const said = (english) => words[english] ?? english;

const dir = join(folder(), 'python-skills');
cpSync(join(ROOT, 'examples/skills'), join(dir, '.claude/skills'), { recursive: true });
cpSync(join(ROOT, 'examples/cases.json'), join(dir, 'cases.json'));
const api = await startApi({ world: EXAMPLE_WORLD });

async function run(args) {
  const { code, stderr } = await assay(api, dir, [...args, '--yes']);
  assert.equal(code, 0, stderr);
}

await run(['compare', ...SKILLS, '-b', 'cases.json', '--name', 'Python styles', '--seed', '1']);
await run(['analyze', 'Python styles']);
await run(['improve', 'terse-python', '--rounds', '3']);

const settings = { 'window.title': 'python-skills (simulated results)' };
const editor = await openWorkbench({ api, folder: dir, locale, settings });
const { page, webview } = editor;
const row = (name) => page.locator('.part.sidebar').getByRole('treeitem', { name });

/** Lets charts and lenses come, and hovers go. */
async function settle() {
  await page.mouse.move(0, 0);
  await sleep(1500);
}

async function photograph(name, inManual) {
  await settle();
  if (inManual && !locale) await page.screenshot({ path: join(ROOT, 'docs/images', inManual) });
  await assertUsable(editor, `tour ${locale ?? 'en'} ${name}`);
}

async function photographTabs(name, tabs) {
  await webview.getByRole('button', { name: said('More'), exact: true }).click();
  for (const tab of tabs) {
    await webview.getByRole('tab', { name: said(tab) }).click();
    await photograph(`${name} ${tab}`);
  }
}

await editor.activityIcon.click();
await row(/^Python styles/).click();
await webview.locator('.verdict').waitFor();
await photograph('results', 'dashboard.png');
await webview.locator('.heat-map td button').first().click();
await photograph('case');
await editor.command('View: Close All Editors');
await row(/^Python styles/).click();
await photographTabs('comparison', ['Analysis', 'Recompose', 'Judge', 'Baseline', 'Environment']);
await editor.command('View: Close All Editors');
await row(/^Improve: terse-python/).click();
await photographTabs('improvement', ['Rules', 'Iterate']);
await editor.command('View: Close All Editors');
await row(/^Draft 1/).click();
await photograph('test of a draft');

await editor.command('View: Close All Editors');
await editor.palette('Show Overview');
await webview.locator('.standings').waitFor();
await photograph('overview', 'overview.png');
await webview.getByRole('tab', { name: said('Leaderboard') }).click();
await photograph('leaderboard');
await editor.command('View: Close All Editors');
await row(/^Python utilities/).click();
await photograph('case editor');

await editor.command('View: Close All Editors');
await row(/^terse-python/).click();
await webview.locator('.next .primary').waitFor();
await photograph('skill page', 'skill-page.png');
await webview.locator('.next .primary').click();
await page.locator('.codelens-decoration').first().waitFor();
await settle();
if (!locale) await page.screenshot({ path: join(ROOT, 'docs/images/draft.png') });
await editor.screenshot(`tour ${locale ?? 'en'} draft`);

// These come last, since the manual's pictures are clearer without them.
write(dir, { 'queries.json': QUERIES, 'one.json': [{ input: QUERIES[0].query }] });
for (const [name, ...args] of [
  ['Parts', 'parts', 'tutor-python', '--quick'],
  ['Triggers', 'triggers', 'careful-python', '-b', 'queries.json', '--repeats', '1'],
  ['Agent', 'compare', 'careful-python', '-b', 'one.json', '--mode', 'agent'],
]) {
  await run([...args, '--name', name]);
  await editor.command('View: Close All Editors');
  await editor.treesAtRest();
  await row(new RegExp(`^${name}`)).click();
  await webview.getByRole('heading', { name, exact: true, level: 1 }).waitFor();
  await photograph(name);
}
await webview.locator('.heat-map td button').first().click();
await photograph('timeline');

await editor.command('View: Close All Editors');
await row(/^tutor-python/).click();
await webview.locator('header .button').last().click();
await editor.dialog.waitFor();
await settle();
await editor.screenshot(`tour ${locale ?? 'en'} quote`);
await editor.close();
await closeApis();
