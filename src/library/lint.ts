import { realpath } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { type LintFinding, lintImports, lintSkill } from '../formats/lint-skill';
import { PLUGIN_ROOT } from '../formats/references';
import { namesIn, statOf } from '../system/files';
import { pluginRootsOf } from './discovery/plugins';
import { placeOfInstructions } from './instructions';
import { isSkillFile } from './skill-files';

async function isInAny(dirs: readonly string[], path: string): Promise<boolean> {
  for (const dir of dirs) if (await statOf(join(dir, path)).catch(() => undefined)) return true;
  return false;
}

/** The problems of a skill's text, with its paths looked up from where its file really is. */
export async function lintSkillText(file: string, content: string): Promise<LintFinding[]> {
  const where = await placeOfInstructions(file);
  if (where) return lintImports(where.place, content, (path) => isInAny([where.root], path));
  const real = await realpath(file).catch(() => file);
  const [own, roots] = [dirname(real), await pluginRootsOf(real)];
  /** Prose may speak of a file of the plugin, or of another skill that it names. An agent may mean any. */
  const neighbours = async (): Promise<string[]> => {
    const skills = join(roots[0] ?? own, 'skills');
    const names = await namesIn(skills).catch(() => []);
    const meant = names.filter((name) => !isSkillFile(basename(real)) || content.includes(name));
    return [...roots, ...meant.map((name) => join(skills, name))];
  };
  return lintSkill(content, async (path, isQuoted) => {
    if (path.startsWith(PLUGIN_ROOT))
      return isInAny([...roots, own], path.slice(PLUGIN_ROOT.length));
    return (await isInAny([own], path)) || (isQuoted && isInAny(await neighbours(), path));
  });
}
