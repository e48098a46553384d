import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { decide } from '../../../plugin/hooks/decide.mjs';
import { FINDING_WORDS } from '../../../src/reports/standings';
import { program } from '../../../src/terminal/program';
import { readJson, ROOT } from '../../support/files';

const SKILL = readFileSync(join(ROOT, 'plugin/skills/assay/SKILL.md'), 'utf8');
const [, front, body] = SKILL.split(/^---$/m);
const SPANS = [...body.matchAll(/`(.+?)`/g)].map(([, span]) => span);
const ALLOWED = parse(front)['allowed-tools'].map((rule) => /^Bash\((.*) \*\)$/.exec(rule)[1]);

const ASSAY = program('claude', () => Promise.resolve());
const below = (command) => [command, ...command.commands.flatMap(below)];
const flagsOf = (...commands) => commands.flatMap(({ options }) => options.map(({ long }) => long));
const actionOn = (script, mode = 'default') => decide(script, mode)?.action;

/** The words of a command line that `assay` does not know. */
function unknownIn(line) {
  let command = ASSAY;
  return line
    .split(' ')
    .slice(1)
    .filter((word, index, words) => {
      if (word.startsWith('-')) return !flagsOf(ASSAY, command).includes(word);
      const option = command.options.find(({ long }) => long === words[index - 1]);
      if (option?.argChoices) return !option.argChoices.includes(word);
      if (command.commands.length === 0) return !word.startsWith('<');
      const next = command.commands.find((one) => one.name() === word);
      command = next ?? command;
      return !next;
    });
}

describe("the plugin's skill", () => {
  it('names only commands and flags that exist', () => {
    const lines = [...SPANS.filter((span) => span.startsWith('assay ')), ...ALLOWED];
    assert.ok(lines.length > 15);
    assert.deepEqual(
      lines.filter((line) => unknownIn(line).length > 0),
      [],
    );
    const flags = SPANS.flatMap((span) => /^--[\w-]+/.exec(span) ?? []);
    assert.ok(flags.length > 5);
    for (const flag of flags) assert.ok(flagsOf(...below(ASSAY)).includes(flag), flag);
  });

  it("explains each of a check's findings", () => {
    for (const finding of Object.keys(FINDING_WORDS)) assert.ok(SPANS.includes(finding), finding);
  });

  it('is allowed in advance only to read, with commands that it uses', () => {
    for (const start of ALLOWED) {
      assert.match(start, / (--dry-run|--list|show)$/);
      assert.ok(SPANS.some((span) => span.startsWith(start)));
    }
  });

  it('has the version of the command', () => {
    assert.equal(
      readJson(ROOT, 'plugin/.claude-plugin/plugin.json').version,
      readJson(ROOT, 'package.json').version,
    );
  });
});

describe("the plugin's hook", () => {
  const SPENDING = [
    'assay check --yes',
    'assay --json compare a b -yb cases.json',
    'assay compare --name "a; b" "--yes" a',
    'cd skills && CI=1 timeout 600 assay check \\\n  -y 2>&1 | tail',
    'assay check 2>&1 --yes',
    "# It's cheap\nassay check --yes # and that's all",
    'assay check --dry-run; assay check --yes',
    'npx skill-assay@0.1.0 run 1a2b --yes',
    'node "C:\\My Tools\\dist\\assay.js" check --yes',
    'result="$(assay check --yes --json)"',
    '$(which assay) check --yes',
    "bash -lc 'assay check --yes'",
    'bash <<EOF\nassay check --yes\nEOF',
    "cat > a.md <<EOF\nIt is Ann's\nEOF\nassay check --yes",
    'assay draft apply p --yes',
    'echo Hello | assay chat a',
    'assay doctor --call',
    'assay check --dry-run --claude=./other',
  ];

  it('has the user approve a command that spends, however it is started', () => {
    for (const mode of ['default', 'acceptEdits', 'plan'])
      for (const script of SPENDING) assert.equal(actionOn(script, mode), 'ask', script);
  });

  it('refuses such a command where the user may not be asked', () => {
    for (const mode of ['auto', 'bypassPermissions', 'dontAsk', 'unheard-of'])
      for (const script of SPENDING) assert.equal(actionOn(script, mode), 'deny', script);
  });

  it('refuses every flag that consents, and asks about every one that picks a program', () => {
    const flags = [...new Set(flagsOf(...below(ASSAY)))];
    const consents = flags.filter((flag) => /^--(allow|seen)/.test(flag));
    const programs = flags.filter((flag) => /^--claude|-cli$/.test(flag));
    assert.ok(consents.length >= 3 && programs.length >= 3);
    for (const flag of consents)
      for (const form of [flag, `${flag}=1`])
        assert.equal(actionOn(`assay check --yes ${form}`), 'deny', form);
    for (const flag of programs) assert.equal(actionOn(`assay doctor ${flag} a`), 'ask', flag);
  });

  it('leaves alone what is free, and what only mentions the command', () => {
    for (const script of [
      '',
      ...SPANS.filter((span) => span.startsWith('assay ') && !span.includes('--yes')),
      'assay chat --list',
      'assay check --list && apt-get install -y jq',
      'cd skill-assay; npm init -y',
      'git commit -m "Run assay check --yes --allow-exec in CI"',
      "cat > ci.yml <<'EOF'\nrun: assay check --yes --allow-exec\nEOF",
      'assay check --dry-run # not --yes',
    ])
      assert.equal(actionOn(script), undefined, script);
  });
});
