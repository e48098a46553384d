import assert from 'node:assert/strict';
import { COMMAND_GROUPS, ON_PROJECT, ON_SKILL } from '../../../src/editor/palette/command-groups';
import { program } from '../../../src/terminal/program';
import { readJson, ROOT } from '../../support/files';
import { COMMANDS } from '../../editor/support/manifest';

const idsWhere = (fits) => COMMANDS.filter(({ when }) => fits(when)).map(({ id }) => id);

describe('the front doors', () => {
  it('are among 15 commands in the palette, and every other is listed or has a place of its own', () => {
    const always = idsWhere((when) => when === undefined);
    assert.equal(always.length, 15);
    for (const door of ['checkSkills', 'compare', 'improve'])
      assert.ok(always.includes(`assay.${door}`));

    const listed = COMMAND_GROUPS.flatMap(([, ids]) => ids);
    const unlisted = COMMANDS.filter(
      ({ id, isListedApart }) => isListedApart && !listed.includes(id),
    );
    // These need the row or the file that they were clicked on.
    assert.deepEqual(
      unlisted.map(({ id }) => id),
      ['assay.compareFile', 'assay.open', 'assay.openCase'],
    );
    assert.deepEqual(
      listed.filter((id) => !COMMANDS.some((one) => one.id === id)),
      [],
    );
  });

  it('leave a command that appears beside a skill or a project to work on it', () => {
    const beside = (page) => idsWhere((when) => when?.includes(`== assay.${page}`)).sort();
    assert.deepEqual(beside('dashboard'), ON_PROJECT.toSorted());
    assert.deepEqual(
      [...beside('skill'), 'assay.improve', 'assay.showSkill'].sort(),
      ON_SKILL.toSorted(),
    );
  });

  it('lead the help, in which every command has a heading', () => {
    const help = program('claude', () => Promise.resolve()).helpInformation();
    assert.match(
      help,
      /\n\nStart here:\n {2}check [^]*?\n {2}compare [^]*?\n {2}improve [^]*?\n\n/,
    );
    const headings = help.match(/^\S.*:$/gm);
    assert.deepEqual([headings[1], headings.includes('Commands:')], ['Start here:', false]);
  });

  it('have their settings in groups that fit a screen', () => {
    const { configuration } = readJson(ROOT, 'package.json').contributes;
    for (const { title, properties } of configuration)
      assert.ok(title && Object.keys(properties).length <= 10, title);
  });
});
