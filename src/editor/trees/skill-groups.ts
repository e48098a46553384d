import { t } from '../../base/l10n';
import { groupBy } from '../../base/values';
import { byGroup, isInstructions, type LibraryEntry } from '../../library';

export interface Section {
  label: string;
  /** It is the user's own work, and so is open at first. */
  isOwn: boolean;
  /** By plugin or folder. */
  groups: { label: string; entries: LibraryEntry[] }[];
}

const isInFolder = ({ place, isInstalled, setAside }: LibraryEntry): boolean =>
  ['folder', 'plugin'].includes(place) && !isInstalled && !setAside;

const SECTIONS: [label: string, isOwn: boolean, holds: (entry: LibraryEntry) => boolean][] = [
  [t`This folder`, true, (entry) => isInFolder(entry) && !isInstructions(entry)],
  [t`Project instructions`, true, (entry) => isInFolder(entry) && isInstructions(entry)],
  [t`Personal`, true, ({ place }) => place === 'personal'],
  [t`Imported`, true, ({ place, missing }) => place === 'library' && !missing],
  [t`Missing files`, false, ({ missing }) => missing !== undefined],
  [t`Installed plugins`, false, ({ isInstalled }) => isInstalled === true],
  [t`Test fixtures`, false, ({ setAside }) => setAside === 'fixture'],
  [t`Archive folders`, false, ({ setAside }) => setAside === 'archive'],
  [t`Copies and translations`, false, ({ setAside }) => setAside === 'copy'],
];

/** The skills by where they live, for the tree and for pickers. */
export function sectionsOf(skills: readonly LibraryEntry[]): Section[] {
  return SECTIONS.flatMap(([label, isOwn, holds]) => {
    const groups = groupBy(skills.filter(holds).sort(byGroup), ({ group }) => group).map(
      (entries) => ({ label: entries[0]?.group ?? label, entries }),
    );
    return groups.length > 0 ? { label, isOwn, groups } : [];
  });
}
