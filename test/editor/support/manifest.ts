import { readJson, ROOT } from '../../support/files';

const { commands, menus } = readJson(ROOT, 'package.json').contributes;
const TITLES = readJson(ROOT, 'package.nls.json');

/** Each command of the editor, and when the palette shows it. */
export const COMMANDS = commands.map(({ command: id, title }) => {
  const when = menus.commandPalette.find(({ command }) => command === id)?.when;
  const isListedApart = /^false$|activeWebviewPanelId|assay\.running/.test(when ?? '');
  return { id, when, isListedApart, title: TITLES[title.slice(1, -1)] };
});
