import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { listOf } from '../base/text';
import { type Design, labelIn, type Slot, slotOf, type Variant } from './design';

/** The variant with this key or label, or the only one of the skill with this name or id. */
export function findVariant({ variants }: Design, reference: string): Variant {
  const exact = variants.find((one) => [one.key, labelIn({ variants }, one)].includes(reference));
  const [only, other] = variants.filter(
    ({ name, skillId }) => name === reference || skillId === reference,
  );
  const found = exact ?? (other ? undefined : only);
  if (found) return found;
  const nextStep = t`It has ${listOf(
    variants.map((one) => `"${labelIn({ variants }, one)}"`),
    10,
  )}.`;
  if (other)
    throw new AssayError(
      'AMBIGUOUS_NAME',
      t`"${reference}" fits more than one skill in this project.`,
      nextStep,
    );
  throw new AssayError('NOT_FOUND', t`The project has no skill "${reference}".`, nextStep);
}

export function findSlot(design: Design, variant: string, caseId: string, repeat: number): Slot {
  const trial =
    design.trials.find(({ id }) => id === caseId) ??
    design.trials.find(({ testCase }) => testCase.id === caseId);
  if (!trial) throw new AssayError('NOT_FOUND', t`The project has no case "${caseId}".`);
  return slotOf(findVariant(design, variant), trial, repeat);
}
