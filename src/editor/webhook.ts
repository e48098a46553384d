import * as vscode from 'vscode';
import { messageOf } from '../base/errors';
import { t } from '../base/l10n';
import { z } from '../base/zod';
import type { RunContext } from '../runner';
import { sendNotice, type Webhook, webhookAt, webhookIn } from '../system';
import { answered, askForText, withProgress } from './dialogs';
import { notify } from './messages';
import { setting } from './settings';
import { vault } from './vault';

/** No profile can have this name. */
const KEY = ':webhook';

export async function savedWebhook(): Promise<Webhook | undefined> {
  const saved = await vault.get(KEY);
  return saved ? (JSON.parse(saved) as Webhook) : webhookIn(process.env);
}

function problemWith(url: string): string | undefined {
  try {
    if (url.trim()) webhookAt(url.trim());
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Keeps the address in the editor's secret storage, and offers to try it. */
export async function setWebhook(): Promise<void> {
  const ask = async (options: vscode.InputBoxOptions): Promise<string> =>
    (await askForText({ ...options, password: true, ignoreFocusOut: true })).trim();
  const url = await ask({
    title: t`Webhook address`,
    prompt: t`A Feishu or Slack webhook, or one on your own server. Leave it blank to send no notices.`,
    validateInput: problemWith,
  });
  if (!url) {
    await vault.forget(KEY);
    notify('info', t`The webhook is forgotten.`);
    return;
  }
  const secret =
    webhookAt(url).service === 'slack'
      ? ''
      : await ask({ title: t`Signing secret`, prompt: t`Leave it blank if there is none.` });
  const webhook = webhookAt(url, secret || undefined);
  await vault.keep(KEY, JSON.stringify(webhook));
  const saved = t`Tasks and long runs will report to ${webhook.host}.`;
  await answered(vscode.window.showInformationMessage(saved, t`Send a Test`));
  const problem = await withProgress(t`Sending…`, () =>
    sendNotice(webhook, { text: t`This is a test from Skill Assay.`, data: { event: 'test' } }),
  );
  notify(problem ? 'warning' : 'info', problem ?? t`It was delivered.`);
}

/** Where a run says how it ended, if it took long. */
export async function notifyFromSettings(): Promise<RunContext['notify']> {
  const afterMs = setting('notify.afterMinutes', z.number().min(0)) * 60_000;
  // A locked keychain is no reason not to run.
  const webhook = await savedWebhook().catch(() => undefined);
  return webhook && { webhook, afterMs };
}
