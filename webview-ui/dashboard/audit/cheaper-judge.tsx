import type { VNode } from 'preact';
import { t } from '../../../src/base/l10n';
import type { Audit, Report } from '../../../src/editor/dashboard/protocol';
import { Button, Section } from '../../base/controls';
import { act } from '../host';
import { Finding } from './finding';

export function CheaperJudge({
  audit,
  project,
}: {
  audit: Audit;
  project: Report['project'];
}): VNode {
  const { other_judges: trials, no_other_judge: refusal } = audit;
  const best = !project.simulated && audit.best_judge;
  return (
    <Section
      title={t`A cheaper judge`}
      hint={t`See whether a cheaper model ranks the skills the same way. It grades some answers again, and your scores do not change.`}
    >
      {trials.map(({ model, effort, status, sentence }) => (
        <Finding
          key={model + effort}
          title={t`${model} at ${effort} effort`}
          status={status}
          sentence={sentence}
        />
      ))}
      {best && audit.is_adopted && (
        <p>{t`New comparisons in this workspace are judged by ${best.model} at ${best.effort} effort.`}</p>
      )}
      {refusal ? (
        <p class="faint">{refusal}</p>
      ) : (
        <div class="row actions">
          {best && !audit.is_adopted && (
            <Button
              icon="check"
              look="primary"
              label={t`Use ${best.model} (${best.effort} effort) from Now On`}
              onClick={act('useCheaperJudge')}
            />
          )}
          <Button
            icon="beaker"
            label={t`Try a Cheaper Judge...`}
            onClick={act('tryCheaperJudge')}
          />
        </div>
      )}
    </Section>
  );
}
