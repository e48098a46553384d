import { tryJson, unique } from '../base/values';
import { z } from '../base/zod';

const LONGEST = 1000;
const MOST_WORDS = 12;

const LABEL = /^\W{0,3}API Error(?= ?[:：(]| \d)(?: \([^)\n]*\))?\W{0,3}\s*(?:[45]\d\d\b\W?\s*)?/i;
/** How the CLI prints any refusal of the API, whatever its words. */
const WITH_STATUS = /^API Error: [45]\d\d [^\n]*$/;
/** Messages that Claude Code prints, and that a gateway built on it passes on. */
const OF_THE_CLI =
  /^(Claude (AI )?usage limit reached|You['’]ve hit your (\w+ )?limit|Credit balance is too low|(Invalid API key|Not logged in)(?= ·))/;
/** Any service might say these, and so might an answer. */
const OF_ANY_SERVICE =
  /^(error:? *)?([45]\d\d:? *)?(rate[ -]limit(ed| reached| exceeded)|too many requests|(quota|usage limit) (reached|exceeded)|(server )?overloaded|service (temporarily )?unavailable|bad gateway|gateway time-?out|internal server error|请求过于频繁|当前分组上游负载已饱和)(?=$|[.!,:，。！]| \(| for )/i;
const OF_THE_CONNECTION =
  /\b[45]\d\d\b|limit|quota|overload|time[d ]*out|connect|upstream|unavailable|credit|API key/i;
/** A case with such words may have an error's text as its right answer. */
const ABOUT_ERRORS =
  /error (message|text|body|response)|rate.?limit|quota|throttl|overload|\bstatus\b|\bhttp\b|\b[45]\d\d\b|translat|错误(信息|提示)|报错|限流|状态码|翻译/i;

const CLAUSE_END = /[.!;:,]\s+|\s[·—–-]\s|[，。！|\n]/;
/** All that an error goes on to say. Anything else is somebody's explanation. */
const STOCK_PHRASE =
  /^(please )?((try again|retry)( later| shortly| (in|after) .{1,20})?|wait.{0,30}|run \/login|slow down|contact .{1,30}|check (your .{1,40}|\S*status\S*)|(your limit will )?resets? .{1,40}|request.id.*|this is a server-side issue|usually temporary|if it persists|请稍后[再重]试|[\w-]*\d[\w-]*)[.)]?$/i;
const EXPLAINS =
  /\b(means?|indicates?|happens|occurs|appears|tells|says|shows|because|when|is (an?|the|what|how|returned|caused))\b|表示|意味|说明/i;

const errorBody = z.union([
  z.object({ type: z.literal('error'), error: z.object({ message: z.string() }) }),
  z.strictObject({ error: z.object({ message: z.string().regex(OF_THE_CONNECTION) }) }),
]);

/**
 * Whether a reply is nothing but an error, which some gateways send as if the model had written it.
 * `asked` is the question with what a good answer holds, since such a text can be the right answer.
 */
export function isErrorReply(reply: string, asked: string): boolean {
  if (reply.length > LONGEST) return false;
  // When the CLI asks again, it gets the same error again.
  const text = unique(reply.trim().split(/\s*\n\s*/)).join('\n');
  if (asked.toLowerCase().includes(text.toLowerCase().replace(/[.!。]$/, ''))) return false;
  const message = text.replace(LABEL, '');
  const hasLabel = message !== text;
  if (message.startsWith('{')) {
    const body = tryJson(message);
    return hasLabel
      ? body !== undefined
      : errorBody.safeParse(body).success && !ABOUT_ERRORS.test(asked);
  }
  if (WITH_STATUS.test(text) && !EXPLAINS.test(text) && !/API Error/i.test(asked)) return true;
  const [first = '', ...rest] = message.split(CLAUSE_END).filter(Boolean);
  if (EXPLAINS.test(first) || first.split(' ').length > MOST_WORDS) return false;
  if (!rest.every((clause) => STOCK_PHRASE.test(clause) || OF_ANY_SERVICE.test(clause)))
    return false;
  if (OF_THE_CLI.test(text) || (hasLabel && OF_THE_CONNECTION.test(text))) return true;
  return (hasLabel || OF_ANY_SERVICE.test(text)) && !ABOUT_ERRORS.test(asked);
}
