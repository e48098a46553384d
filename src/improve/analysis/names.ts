import { t } from '../../base/l10n';

/** What the model knew things by, and what the user knows them by. */
export interface KnownNames {
  /** By alias, such as S1. */
  skills: ReadonlyMap<string, string>;
  /** The cases that it was shown, in order. */
  cases: readonly string[];
  /** By key. */
  dimensions: ReadonlyMap<string, string>;
  /** The skills, cases and answers themselves. A skill about Amazon's S3 does not mean the third skill by it. */
  material: string;
}

const ID = new RegExp(
  [
    String.raw`[Cc]ase_(?<number>\d+)(?:_(?<part>answer|grades|expected)(?:_(?<whose>S\d+|NONE))?)?`,
    String.raw`(?:[Cc]ases? |案例 ?|用例 ?)(?<numbers>\d+(?:(?:,? and |,? or |, |、|和)\d(?!\d|[.%]\d))*)`,
    String.raw`[Ss]kill_(?<tagged>S\d+|NONE)(?<files>_files)?`,
    String.raw`(?<bare>S\d+|NONE)`,
    String.raw`(?<key>[a-z]+(?:_[a-z]+)+)`,
  ]
    .map((form) => String.raw`(?<!\w)${form}(?!\w)`)
    .join('|'),
  'g',
);

/** A model's sentence with the user's names in place of its ids. One pass, so that no name is taken for an id. */
export function withNames(sentence: string, names: KnownNames): string {
  return sentence.replace(ID, (id: string, ...rest: unknown[]) => {
    const groups = rest.at(-1) as Partial<Record<string, string>>;
    const isMaterial = new RegExp(String.raw`(?<!\w)${id.replaceAll('.', '\\.')}(?!\w)`);
    const isTag = groups.number ?? groups.tagged;
    return (isTag || !isMaterial.test(names.material) ? nameOf(groups, names) : undefined) ?? id;
  });
}

function nameOf(
  { number, part, whose, numbers, tagged, files, bare, key }: Partial<Record<string, string>>,
  { skills, cases, dimensions }: KnownNames,
): string | undefined {
  const caseAt = (place: string): string | undefined => {
    const name = cases[Number(place) - 1];
    return name && `"${name}"`;
  };
  if (key) return dimensions.get(key);
  if (numbers)
    return numbers.split(/\D+/).every(caseAt)
      ? numbers.replace(/\d+/g, (place) => caseAt(place) ?? place)
      : undefined;

  const skill = skills.get(whose ?? tagged ?? bare ?? '');
  if (!number) return skill && files ? t`the linked files of ${skill}` : skill;
  const name = caseAt(number);
  if (name && part === 'expected') return t`the expected answer to ${name}`;
  if (!name || !skill) return name;
  return part === 'answer'
    ? t`the answer of ${skill} to ${name}`
    : t`the grades of ${skill} on ${name}`;
}
