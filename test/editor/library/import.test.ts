import assert from 'node:assert/strict';
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { CLAUDE, startApi } from '../../support/api';
import { folder, until, write } from '../../support/files';
import { withoutOtherClis } from '../../support/fixtures/installs';
import { assay } from '../../support/quick-assay';
import { workbook } from '../../support/fixtures/workbook';
import { useWorkbench } from '../support/workbench';

/** A stand-in for the official extension, whose CLI is the project's own. */
async function officialExtension() {
  const cwd = folder({
    'package.json': {
      name: 'claude-code',
      publisher: 'anthropic',
      version: '2.1.358',
      engines: { vscode: '^1.99.0' },
      files: ['resources'],
    },
    'resources/native-binary/claude': `#!/bin/sh\nexec "${CLAUDE}" "$@"\n`,
  });
  chmodSync(join(cwd, 'resources/native-binary/claude'), 0o755);
  const packagePath = join(folder(), 'official.vsix');
  await createVSIX({
    cwd,
    packagePath,
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
  return packagePath;
}

describe("importing in the editor, with only the official extension's CLI", () => {
  const suite = useWorkbench(async () => {
    const api = await startApi();
    Object.assign(api.cli.env, withoutOtherClis('sh', 'git'));
    const dir = folder({
      '.claude/skills/tidy/SKILL.md':
        '---\nname: tidy\ndescription: Tidies functions.\n---\nBe careful.\n',
      'data/orders.csv': 'input,Gold,Owner,files\nAdd,4,Ann,gone.txt\n,5,Bo,\nTake,1,Cy,.env\n',
      'data/.env': 'KEY=1',
      'data/Q3 plan.xlsx': workbook({
        S: [
          ['input', 'Owner'],
          ['Add', 'Ann'],
          ['Take', 'Bo'],
        ],
      }),
      'data/~$Q3 plan.xlsx': 'lock',
      'evals/tidy/eval.yaml': 'tasks: []',
      'evals/tidy/trigger_eval.json': [],
      'tessl/refund/task.md': 'Refund it.',
      'tessl/refund/criteria.json': {},
      'harbor/sort/task.toml': '',
    });
    return {
      api,
      folder: dir,
      settings: { 'assay.claude.path': 'claude' },
      others: [await officialExtension()],
    };
  });
  const title = (text) => suite.editor.page.locator('.quick-input-title', { hasText: text });
  afterEach(() => suite.editor.clearToasts());

  it("offers every table and other tools' suites, asks for the expected column, and shows all notes", async () => {
    const { editor } = suite;
    await editor.command('Skill Assay: Import Baseline');
    await editor.pickRow('orders.csv').waitFor();
    await editor.screenshot('import picker');
    const offered = await editor.page.locator('.quick-input-list .label-name').allInnerTexts();
    assert.deepEqual(offered.slice(0, -2), [
      'eval.yaml',
      'trigger_eval.json',
      'sort',
      'refund',
      'Q3 plan.xlsx',
      'orders.csv',
    ]);
    await editor.tick('Import baselines', 'orders.csv');
    await title('expected answer').waitFor();
    await editor.screenshot('import expected column');
    await editor.pickRow('Gold').click();
    const toast = editor.toast('Imported orders v1');
    await toast.getByRole('button', { name: 'Show Log' }).click({ trial: true });
    await editor.screenshot('import notes');
    for (const note of [/gone\.txt/, /skipped/, /\.env/, /Owner/])
      assert.match(await toast.innerText(), note);
    const { json } = await assay(suite.api, suite.folder, 'baseline show orders --json');
    assert.deepEqual(
      json.baseline.cases.map((one) => one.expected_output),
      ['4', '1'],
    );
  });

  it('asks again when the chosen column has been renamed', async () => {
    const { editor } = suite;
    write(suite.folder, { 'data/orders.csv': 'input,Owner,Wanted\nAdd,Ann,5\n' });
    await editor.command('Skill Assay: Compare Skills');
    await editor.tick('Compare skills (1/2)', 'tidy');
    await editor.tick('Compare skills (2/2)', 'orders.csv');
    await editor.pickRow('Wanted').click();
    await editor.dialog.getByRole('button', { name: 'Cancel' }).click();
    const { json } = await assay(suite.api, suite.folder, 'baseline show orders --json');
    assert.equal(json.baseline.cases[0].expected_output, '5');
  });

  it('opens the notes when a notification cannot hold them', async () => {
    const { editor } = suite;
    const faulty = (id) => ({ id, input: 'Go.', checks: [{ type: 'regex', pattern: '(' }] });
    write(suite.folder, { 'many-cases.json': [...'abcdefghi'].map(faulty) });
    await editor.command('Skill Assay: Import Baseline');
    await editor.tick('Import baselines', 'many-cases.json');
    await editor.toast('The notes are open').waitFor();
    await editor.page
      .locator('.view-line', { hasText: /mend\sbefore/ })
      .nth(8)
      .waitFor();
    await editor.screenshot('import many notes');
  });

  it('asks once about a table that is compared on, and runs', async () => {
    const { editor } = suite;
    await editor.command('Skill Assay: Compare Skills');
    await editor.tick('Compare skills (1/2)', 'tidy');
    await editor.tick('Compare skills (2/2)', 'Q3 plan.xlsx');
    await title('expected answer').waitFor();
    await editor.pickRow('None').click();
    await editor.dialog.getByRole('button', { name: 'Cancel' }).click();

    await editor.command('Skill Assay: Compare Skills');
    await editor.tick('Compare skills (1/2)', 'tidy');
    await editor.tick('Compare skills (2/2)', 'Q3 plan.xlsx');
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await until(() => suite.api.gradings().length === 4);
    await editor.row('Skills', /^tidy/).getByText('undecided').waitFor();
  });

  it('starts a chat', async () => {
    const { editor } = suite;
    await editor.contextMenu(editor.row('Skills', /^tidy/), 'Chat with Skill...');
    await editor.page.locator('.xterm-rows').getByText('% >').waitFor();
    await editor.page.locator('.xterm-helper-textarea').focus();
    await editor.page.keyboard.type('Hello there\n');
    await until(() => JSON.stringify(suite.api.requests.at(-1)).includes('Hello there'));
  });
});
