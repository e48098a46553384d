import * as vscode from 'vscode';
import { t } from '../../base/l10n';
import { z } from '../../base/zod';
import type { RunContext } from '../../runner';
import { taskSettings, type TaskSettings } from '../../workspace';
import { budgetOption, field, modelOption, type QuoteOption } from '../compare/compare-options';

type TextSetting = 'setupCmd' | 'verifyCmd' | 'startCmd' | 'devUrl' | 'remote' | 'notifyUser';

/** Lets the user change one thing, in place. A blank clears a setting. */
export async function changeTask(context: RunContext, settings: TaskSettings): Promise<void> {
  const { shape } = taskSettings;
  const text = (label: string, key: TextSetting): QuoteOption =>
    field(
      label,
      settings[key] ?? '',
      z.preprocess((typed: string) => typed.trim() || undefined, shape[key]),
      (value) => (settings[key] = value),
    );
  const options = [
    text(t`Verify command`, 'verifyCmd'),
    text(t`Setup command`, 'setupCmd'),
    field(
      t`Files to copy, with commas between them`,
      settings.copyFiles?.join(', ') ?? '',
      z.string(),
      (typed) => (settings.copyFiles = typed.split(',').flatMap((path) => path.trim() || [])),
    ),
    text(t`Command that serves a web project`, 'startCmd'),
    text(t`Address of that server`, 'devUrl'),
    field(t`Branch`, settings.branch ?? '', shape.branch, (branch) => (settings.branch = branch)),
    text(t`Remote to push to`, 'remote'),
    field(
      t`Most retries`,
      String(settings.maxRetries),
      z.coerce.number().pipe(shape.maxRetries.unwrap()),
      (count) => (settings.maxRetries = count),
    ),
    text(t`User to mention in the notice`, 'notifyUser'),
    modelOption(
      context,
      t`Model`,
      'task',
      context.flags.scenarios?.task?.model ?? context.preferences.scenarios?.task?.model ?? '',
    ),
    budgetOption(context),
  ];
  await (await vscode.window.showQuickPick(options, { title: t`Change this task` }))?.change();
}
