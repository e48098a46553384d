import assert from 'node:assert/strict';
import { write } from '../support/files';
import { commandHooks } from '../support/fixtures/hooks';
import { useSharedWorkbench } from './support/shared-workbench';

describe('hooks in the editor', () => {
  const suite = useSharedWorkbench(({ folder }) =>
    write(folder, {
      '.claude/settings.json': commandHooks('PreToolUse', 'sh .claude/hooks/no-rm.sh', 'Bash'),
      '.claude/hooks/no-rm.sh': 'if grep -q "rm -rf"; then echo "Not that." >&2; exit 1; fi',
    }),
  );

  it('tries a hook after consent, and points out its mistake', async () => {
    const { editor, api } = suite;
    await editor.command('Skill Assay: Try a Hook');
    await editor.pickRow('.claude/settings.json').waitFor();
    await editor.screenshot('pick hooks');
    await editor.pickRow('.claude/settings.json').click();
    await editor.type('Try a Hook', '{"command": "rm -rf dist"}');
    await editor.dialog.getByText(/PreToolUse \(Bash\): sh .*no-rm\.sh[^]*no sandbox/).waitFor();
    await editor.screenshot('hook consent');
    await editor.dialog.getByRole('button', { name: 'Run', exact: true }).click();
    await editor.page.locator('.view-line', { hasText: /1\sdoes\snot\sblock/ }).waitFor();
    await editor.screenshot('hook trial');
    assert.equal(api.requests.length, 0);
  });
});
