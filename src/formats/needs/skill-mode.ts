import type { Mode } from '../mode';
import { powersOf } from '../native-skill';
import { type Sign, weigh, type Wording, wordingOf } from './signs';

const AS_STEP = String.raw`(^\W*(\d+\W*)?|[.,;] |\b(then|and|or|always) )`;
const step = (pattern: string): RegExp => new RegExp(AS_STEP + pattern, 'i');
const A_FILE = String.raw`[\w./<>{}$~-]+\.(md|json|ya?ml|html|txt|csv|svg|docx|xlsx|pptx|pdf|png|gif)\b`;

/** The first few decide it alone. The weights of the others were fitted to labelled public skills. */
const TOLD_TO_ACT: Sign[] = [
  [
    'prose',
    step(
      String.raw`(write|save|output|append|store)\b.{0,50}\b(to|as|in|into|at|under):? (a |the )?\W{0,3}(${A_FILE}|(\w+ )?file\b)`,
    ),
    2,
  ],
  [
    'prose',
    step(
      String.raw`(create|write|update|edit|produce|generate) (a |an |the )?((new )?file (called |named )?)?\W{0,3}${A_FILE}`,
    ),
    2,
  ],
  [
    'prose',
    step(
      String.raw`(run|use|execute) \W?((python3?|node|bash|sh) )?(\S*scripts/\S+\.\w+|git (log|diff|status)\b)`,
    ),
    2,
  ],
  [
    'prose',
    step(
      String.raw`(use|call) (the )?\W?((Read|Write|Edit|Grep|Glob|Bash|Task|Agent)\W? tool|Web(Fetch|Search)|mcp__)|\bwith the Skill tool`,
    ),
    2,
  ],
  ['prose', /(写入|保存到|保存为).{0,20}(文件|\.[a-z]{2,5}\b)|(运行|执行)(命令|脚本)/, 2],
  ['commands', /^((python3?|uv run|node|bash|sh|npx tsx|pwsh) \W?|\.\/)\S*scripts\/\S+\.\w+/, 1.5],
  ['tools', /\b(Bash|Write|Edit)\b/, 0.7],
  [
    'summary',
    /\b(files?|repo(sitory)?|codebase|pull requests?|PRs?|commits?|branch|git|CLI|MCP|docx|xlsx|pptx|pdf|png|GIFs?)\b/i,
    0.6,
  ],
  [
    'summary',
    /^\W*(\w+ )?(run|set ?up|install|deploy|migrate|fix|convert|scaffold|download|fetch|extract|launch|publish|train|scan|edit|upgrade|resolve)(s|es|ing)?\b/i,
    1,
  ],
  [
    'summary',
    /\b(review|audit|analy[sz]e|diagnos|debug|find)\w*\b.{0,40}\b(codebase|build|project|app)/i,
    1,
  ],
  [
    'summary',
    /\b(best practices|patterns|guidelines|guidance|principles|conventions|idioms|expert(ise)?|advice|tips|strateg(y|ies))\b/i,
    -0.5,
  ],
  ['prose', step(String.raw`((re-?)?run|execute|call|invoke|spawn|dispatch|launch)\b`), 0.25, 4],
  [
    'prose',
    step(
      String.raw`(read|open|scan|search|explore|inspect|examine|locate|edit|modify)\b.{0,40}\b(files?|codebase|repo(sitory)?|project|director(y|ies)|folder|diff)\b`,
    ),
    0.5,
    2,
  ],
  [
    'prose',
    /\b(the|this|current|target) (repo(sitory)?|codebase|workspace|branch|(working )?directory|project root|scripts?)\b/i,
    0.55,
    3,
  ],
  ['prose', /\bmcp_\w|\bMCP\b|\b[Ss]ub-?agents?\b|\bconnectors?\b/, 0.6, 2],
  ['prose', /\bthe user\b/i, 0.25, 4],
  ['prose', /\b(files?|director(y|ies)|repo)\b/i, 0.1, 6],
  ['prose', /\b(confirm|verify|inspect|detect)\b/i, 0.15, 4],
  ['prose', /`[\w-]+:[\w-]+`|`[a-z]+(_[a-z]+){1,3}`/, 0.15, 5],
  ['prose', /^#+ .{0,20}\bbest practices\b/i, -1.8],
  ['samples', /./, -0.005, 100],
];

/** Advice shows commands too, so they count only in a text that has some sign of acting. */
const SHOWS_COMMANDS: Sign[] = [
  [
    'commands',
    /^(python3?|uv run|node|bash|sh|npx tsx|pwsh|\.\/|\$\{?CLAUDE)\W*\S*\.(py|sh|[cm]?[jt]s|ps1)\b/,
    0.4,
    2,
  ],
  ['commands', /^(git|gh|az) [a-z]|\/dev\/null/, 0.5, 3],
  ['commands', /^[a-z][\w-]* (-|\w+ -)/, 0.35, 4],
];
const [SOME, ENOUGH] = [0.7, 1.5];

export function doesWork(wording: Wording): boolean {
  const { total } = weigh(wording, TOLD_TO_ACT);
  return total >= SOME && total + weigh(wording, SHOWS_COMMANDS).total >= ENOUGH;
}

/** Agent mode for a skill that works on files or runs things, and prompt mode for one whose result is its reply. */
export function modeOfSkill(content: string): Mode {
  const runsByItself = powersOf(content).some(({ kind }) => kind !== 'allowed-tools');
  return runsByItself || doesWork(wordingOf(content)) ? 'agent' : 'prompt';
}
