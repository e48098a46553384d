import { createHmac } from 'node:crypto';
import { AssayError, systemCode } from '../base/errors';
import { t } from '../base/l10n';
import { oneLine, printable, startOf } from '../base/text';
import { isRecord, tryJson } from '../base/values';

/** Its address is a secret. Only `host` may be shown or stored. */
export interface Webhook {
  service: 'feishu' | 'slack' | 'json';
  url: string;
  host: string;
  /** For signing. */
  secret?: string | undefined;
}

export interface Notice {
  text: string;
  /** The service's id of somebody to mention. */
  mention?: string | undefined;
  /** For a plain webhook, whose reader is a program. */
  data: { event: string; [field: string]: unknown };
}

const TIMEOUT_MS = 10_000;
/** Feishu takes a body of 20 KB. A character is at most 6 bytes in JSON. */
const LONGEST_TEXT = 3000;

export function webhookAt(url: string, secret?: string, service?: Webhook['service']): Webhook {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username)
    throw new AssayError(
      'BAD_USAGE',
      t`The webhook must be an http or https address, with no user name.`,
    );
  const { host, pathname } = parsed;
  const isSlack =
    /^hooks\.slack(-gov)?\.com$/.test(host) || /^\/services\/T\w+\/B\w+\//.test(pathname);
  const known = pathname.startsWith('/open-apis/bot/') ? 'feishu' : isSlack ? 'slack' : 'json';
  return { service: service ?? known, url, host, secret };
}

export function webhookIn({
  ASSAY_WEBHOOK: url,
  ASSAY_WEBHOOK_SECRET: secret,
}: NodeJS.ProcessEnv): Webhook | undefined {
  return url ? webhookAt(url, secret) : undefined;
}

function bodyOf({ service, secret }: Webhook, { mention, data, ...notice }: Notice): object {
  const whole = printable(notice.text);
  const text = whole.length > LONGEST_TEXT ? `${startOf(whole, LONGEST_TEXT)}…` : whole;
  if (service === 'json') return { ...data, text, mention };
  if (service === 'slack') {
    const escaped = text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
    return {
      text: (mention ? `<@${mention}> ` : '') + escaped,
      mrkdwn: false,
      unfurl_links: false,
    };
  }
  // Feishu has no escape for its tags and links, and makes the timestamp part of the key.
  const inert = text.replaceAll('<', '＜').replaceAll('](', '] (');
  const timestamp = String(Math.floor(Date.now() / 1000));
  return {
    ...(secret && {
      timestamp,
      sign: createHmac('sha256', `${timestamp}\n${secret}`).digest('base64'),
    }),
    msg_type: 'text',
    content: { text: (mention ? `<at user_id="${mention}"></at> ` : '') + inert },
  };
}

/** Never rejects. It gives the reason when the notice did not arrive. */
export async function sendNotice(hook: Webhook, notice: Notice): Promise<string | undefined> {
  const { service, url, host, secret } = hook;
  const body = JSON.stringify(bodyOf(hook, notice));
  const headers = new Headers({ 'content-type': 'application/json; charset=utf-8' });
  if (service === 'json' && secret)
    headers.set(
      'x-assay-signature',
      `sha256=${createHmac('sha256', secret).update(body).digest('hex')}`,
    );
  let cause: string;
  try {
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetch(url, {
      method: 'POST',
      headers,
      body,
      signal,
      redirect: 'manual',
    });
    const reply = await response.text();
    const json = tryJson(reply);
    // Feishu refuses with a 200.
    const isTaken =
      service !== 'feishu' || (isRecord(json) && (json.code ?? json.StatusCode) === 0);
    if (response.ok && isTaken) return undefined;
    // A server may quote the path that it was asked for.
    const parts = new URL(url).href
      .split(/[/?&=]/)
      .slice(3)
      .filter(({ length }) => length >= 8);
    const said = parts.reduce((rest, part) => rest.replaceAll(part, '…'), reply);
    cause = `HTTP ${response.status} ${oneLine(said, 150)}`.trim();
  } catch (error) {
    cause = error instanceof Error ? (systemCode(error.cause) ?? error.name) : '';
  }
  return t`The notice to ${host} was not delivered (${cause}).`;
}
