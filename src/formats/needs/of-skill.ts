import { posix } from 'node:path';
import { oneLine } from '../../base/text';
import { PLUGIN_ROOT } from '../references';
import { fieldText, parseSkill } from '../skill';
import { NEED_KINDS, type NeedKind, type Want } from './need';
import { type Sign, weigh, type Wording, wordingOf } from './signs';
import { doesWork } from './skill-mode';

const USER = String.raw`(the )?(user|developer|owner|human|author)`;
const SKILL_NAME = String.raw`[\`*"']*/?[a-z][\w:-]*[\`*"']*`;
const DOCUMENT = String.raw`(docx|xlsx|pptx|pdf|png|jpe?g|gif|mp[34]|wav)`;
const words = (pattern: string): RegExp => new RegExp(pattern, 'i');

/** A kind is wanted when its signs add up to 1. */
const SIGNS: Record<Exclude<NeedKind, 'missing_files'>, Sign[]> = {
  conversation: [
    [
      'prose',
      /\b(a?wait|pause|stop and (ask|prompt))\b.{0,30}\b(user|their|approval|confirmation|answer|feedback|reply|developer)/i,
      1,
    ],
    [
      'prose',
      /\b(get|obtain|requires?|needs?|without|after|for) (the )?(explicit |user(['’]s)? |their )+(approval|sign-off)/i,
      1,
    ],
    ['prose', /\b(explicit|user) confirmation\b|\brequire user approval\b/i, 0.5, 2],
    [
      'prose',
      words(String.raw`\buntil (${USER}|they) (approves?|confirms?|(is|are) (satisfied|happy))`),
      1,
    ],
    [
      'prose',
      words(
        String.raw`(?<!\b(if|when|unless)\b.*)\bconfirm\w*\b.{0,40}\b(with ${USER}|before proceeding)`,
      ),
      0.5,
      2,
    ],
    [
      'prose',
      words(
        String.raw`\bone (question )?at a time\b.{0,40}\b(question|answer)|\bquestions? one at a time|\bone question (at a time|per)|\binterview (me|${USER})`,
      ),
      1,
    ],
    [
      'prose',
      /^\W*(\d+\W*)?(first,? ask\b|(always )?ask\b(?=.{0,80}\bbefore (you|\w+ing)\b))(?!.*\b(if|unless|when) ).{0,70}/i,
      1,
    ],
    [
      'prose',
      words(String.raw`(?<!\b(if|when|unless|only)\b.*)\b(ask|prompt) ${USER}\b.{0,30}`),
      0.5,
      2,
    ],
    ['prose', words(String.raw`^\W*(\d+\W*)?ask ${USER}\b(?!.*\b(if|unless)\b).{0,30}`), 0.5],
    ['prose', /\bAskUserQuestion\b/, 0.5, 2],
    ['tools', /\bAskUserQuestion\b/, 0.5],
    ['summary', /\b(interview|interactive(ly)?|walks? .{0,12}through|grill)/i, 0.5],
    ['prose', /等待用户(确认|回复|回答)|(向|与|和|请)用户确认|(先|必须)(询问|问)用户/, 1],
  ],
  mcp: [
    ['tools', /\bmcp__[\w-]+/, 0.5],
    ['prose', /\bmcp_(?!server)_?[a-z][\w-]*_[\w-]+/, 0.5, 2],
    ['commands', /\bmcp__[\w-]+/, 0.5, 2],
    [
      'summary',
      /\b(requires?|via|using|uses|with|through)\b.{0,40}\bMCPs?\b|\bMCP\b.{0,20}\brequired/i,
      1,
    ],
    ['prose', /\b(use|call|requires?|via|through|using)\b.{0,40}\bMCPs?\b/i, 0.5, 2],
    [
      'prose',
      /^#+ .{0,20}\bMCP tools\b|\bMCP (is |server )?(authenticated|connected|not connected)/i,
      1,
    ],
    ['prose', /\b[Cc]all .{0,40}\bserver\b.{0,30}\btool\b/, 1],
    ['prose', /\b[Cc]all `[a-z]+(_[a-z]+)+`/, 0.34, 3],
    ['prose', /~~[a-z][\w ]+(?!.*~~)|\b(connected (source|tool)s?|connectors?)\b/i, 0.2, 5],
    [
      'summary',
      /\b(build|creat|writ|develop|design|add|integrat)\w*\b.{0,40}\bMCP (server|app)/i,
      -2,
    ],
  ],
  network: [
    ['prose', /\bWeb(Fetch|Search)\b|\b(search the web|web search)\b/i, 0.5, 2],
    ['tools', /\bWeb(Fetch|Search)\b/, 0.5],
    [
      'prose',
      /\b(use|with|via|using) `?Web(Fetch|Search)\b|\b(fetch|download)\b.{0,40}(https?:\/\/\S+|\b(URL|page|HuggingFace)\b)/i,
      0.5,
      2,
    ],
    [
      'summary',
      /\b(requires?|needs?)\b.{0,60}\b(network|internet|API key|Azure CLI|az login|cluster|gh)\b/i,
      1,
    ],
    ['commands', /^(\w+=\$\()?(gh (pr|issue|api|repo)|az (login|account))( [a-z-]+)?/, 0.5],
    [
      'commands',
      /^(\w+=\$\()?(gh|az|azd|aws|gcloud|kubectl|glab|vercel|heroku|wrangler|hf) [a-z-]+( [a-z-]+)?/,
      0.5,
      2,
    ],
    [
      'commands',
      /(\b(curl|wget)\b.*|^")https?:\/\/(?!localhost|127\.)[^\s/"']+|\bgit (clone|fetch)\b/,
      0.5,
      2,
    ],
    ['commands', /\bgit (clone|push)\b/, 0.34],
    [
      'prose',
      /\b(run|install)\b.{0,30}`((npm|pnpm|pip3?|uv tool|uv pip) (install|add)|dotnet (add package|restore)|npx @)[^`]*/i,
      0.67,
    ],
    [
      'commands',
      /^((npm|pnpm|yarn|pip3?|uv pip|uv tool|brew|cargo|go) (install|add|get)|uv sync|dotnet (add package|restore)|docker pull)\b/,
      0.34,
      3,
    ],
    ['prose', /\b[A-Z][A-Z0-9]*_API_KEY\b|\bHF_TOKEN\b|\bs3:\/\//, 0.5, 2],
    ['commands', /\b[A-Z][A-Z0-9]*_API_KEY\b|\bs3:\/\//, 0.5],
    ['summary', /\b(URLs?|web ?pages?|websites?|scrap\w+|crawl\w*|download\w*|deploy\w*)\b/i, 0.5],
  ],
  repository: [
    [
      'commands',
      /\bgit (diff|log|commit|checkout|switch|merge(-base)?|rebase|worktree|blame|rev-parse|branch|show|tag|status|add)\b/,
      0.34,
      3,
    ],
    ['prose', /^\W*(\d+\W*)?(use|run) \W?git (log|diff|status|blame)\b/i, 0.67],
    ['prose', /\bgit (log|diff|status|blame)\b/, 0.34],
    ['summary', /\b(pull requests?|PRs?|commits?|branch(es)?|git|diffs?|worktrees?)\b/, 0.67],
    ['commands', /^(\w+=\$\()?gh pr (diff|checkout|create|view)/, 0.34],
    [
      'prose',
      /\b(current branch|git history|recent commits|uncommitted|staged changes|commit\b.{0,30}\bto git|the pull request)\b/i,
      0.34,
      2,
    ],
  ],
  other_skill: [
    [
      'prose',
      words(
        String.raw`\b(invoke|load|run|call|must use|follow)\b( instructions in)?( the)? (?!this|the|a |an |each|that|your)${SKILL_NAME} (sub-?)?skill\b`,
      ),
      1,
    ],
    [
      'prose',
      words(
        String.raw`^\W*(\d+\W*)?(then |first,? )?use( the)? (?!this|the|a |an )${SKILL_NAME} skill\b(?!.*\binstead\b)`,
      ),
      0.5,
      2,
    ],
    ['prose', /\b(invoke|run|call) (the )?[`*]+\/?[a-z][\w:-]*[`*]+ skill\b/i, 1],
    ['prose', /\bREQUIRED SUB-SKILL\b.{0,50}|\bSkill`? tool\b|\bSkill\(["'\w][^)]{1,60}\)/, 1],
    [
      'prose',
      /\b(spawn|dispatch|launch|invoke|delegate to)( the| an?)? [`*]+(?!general)[a-z][\w:-]*-[\w-]+[`*]+ (sub-?)?agents?\b/i,
      1,
    ],
    [
      'prose',
      /\b(invoke|route|run|call)\b.{0,30}`\/?[a-z][a-z0-9]*(-[a-z0-9]+)+:[a-z][a-z0-9]*(-[a-z0-9]+)+`/i,
      1,
    ],
  ],
  documents: [
    [
      'summary',
      words(
        String.raw`\b(creat|generat|produc|edit|mak|build|render|export)\w*\b[^.]{0,70}(\b(PDFs?|GIFs?|Word doc\w*|PowerPoint|slide decks?|spreadsheets?|videos?|speech|audio|images)\b|\.${DOCUMENT}\b)`,
      ),
      0.67,
    ],
    [
      'prose',
      words(String.raw`\b(final output|deliverable)\b.{0,60}(\.${DOCUMENT}|\bPDF)\b`),
      0.67,
    ],
    ['summary', /\.(docx|xlsx|pptx)\b|\bPDF files\b/i, 0.67],
    [
      'prose',
      words(String.raw`\b(output|deliverable|save|write)\w*\b.{0,60}\.${DOCUMENT}\b`),
      0.34,
      2,
    ],
    ['prose', /^\W*(\d+\W*)?(write|save|create|produce)\b.{0,60}\.(docx|xlsx|pptx|pdf)\b/i, 0.67],
    ['commands', words(String.raw`(--?o(ut(put)?)?\b\W+\S*|output)\.${DOCUMENT}\b`), 0.34],
    ['samples', words(String.raw`\b(save|write)\w*\(.*\.${DOCUMENT}\b`), 0.34],
    ['summary', /\b(to|into) (\w+ )?markdown\b/i, -2],
  ],
};

const ROOTED = /\$\{?(CLAUDE_)?PLUGIN_ROOT\}?\/[\w./-]+/;
const ABOVE = /(?<![\w./])(\.\.\/)+[\w./-]+\.(md|py|sh|[cm]?[jt]s|json|ya?ml)\b/;
const OWN_SCRIPT = /^(?:(?:python3?|node|bash|sh|uv run) (?:\.\/)?|\.\/)(scripts\/[\w./-]+\.\w+)/;
const TO_USE = /\b(read|run|load|follow|execute|call|invoke|python3?|bash|node|source)\b/i;

/** A file that the skill tells Claude to use, and that does not come with it. */
function absentFile({ prose, commands }: Wording, name: string, own: readonly string[]): string {
  const ownFolder = `${PLUGIN_ROOT}skills/${name}/`;
  const isAbsent = (path: string): boolean =>
    !/skill\.md$/i.test(path) && !own.includes(posix.normalize(path.replace(ownFolder, '')));
  const paths = [
    ...[...commands, ...prose].map((line) => ROOTED.exec(line)?.[0]),
    ...[...commands, ...prose].map((line) => TO_USE.test(line) && ABOVE.exec(line)?.[0]),
    ...commands.map((line) => OWN_SCRIPT.exec(line)?.[1]),
  ];
  return paths.filter((path) => typeof path === 'string').find(isAbsent) ?? '';
}

/** What a skill seems to want for its main job, going by its wording. */
export function wantsOfSkill({ content, files }: { content: string; files: object }): Want[] {
  const wording = wordingOf(content);
  // In advice, a command is only an example.
  const counted = doesWork(wording)
    ? wording
    : { ...wording, tools: [], commands: [], samples: [] };
  const name = fieldText(parseSkill(content).value.fields, 'name') ?? '';
  return NEED_KINDS.flatMap((kind) => {
    const found =
      kind === 'missing_files'
        ? { total: 1, words: absentFile(counted, name, Object.keys(files)) }
        : weigh(counted, SIGNS[kind]);
    const detail = oneLine(found.words.replace(/[`*]+|^[\s#>|-]+/g, ''), 80);
    return found.total >= 1 && detail ? { kind, detail } : [];
  });
}
