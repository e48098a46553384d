import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { t } from '../../src/base/l10n';
import type { Rubric, RubricForm, RubricState } from '../../src/editor/case-editor/protocol';
import { Button, Notice } from '../base/controls';
import { NumberField } from '../base/inputs';
import { edit, send, useUpdate } from './edits';
import { endOf, NEW_DIMENSION, OwnRubric, pointsOf } from './own-rubric';

const [AUTOMATIC, OWN] = ['auto', 'own'];

export function RubricView({ state }: { state: RubricState }): VNode {
  const { scoring, builtIn, inUse, problems } = state;
  const { rubric = AUTOMATIC } = scoring;
  const update = useUpdate(scoring, (edited) => edit({ action: 'score', scoring: edited }));
  const set = (chosen: RubricForm | string | undefined): void =>
    update((now) => ({ ...now, rubric: chosen }));
  // Looking at a built-in rubric must not cost the user their own.
  const own = useRef<RubricForm>({ name: t`Custom`, dimensions: [NEW_DIMENSION] });
  if (typeof rubric === 'object') own.current = rubric;
  return (
    <div class="rubric-view">
      <div class="line wrap">
        <label class="inline">
          {t`Rubric`}
          <select
            aria-label={t`Rubric`}
            value={typeof rubric === 'string' ? rubric : OWN}
            onChange={({ currentTarget: { value } }) =>
              set(value === OWN ? own.current : value === AUTOMATIC ? undefined : value)
            }
          >
            <option value={AUTOMATIC}>{t`Automatic`}</option>
            {builtIn.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
            <option value={OWN}>{t`Your own`}</option>
          </select>
        </label>
        {rubric !== 'none' && (
          <NumberField
            label={t`Weight`}
            placeholder={t`auto`}
            value={scoring.rubric_weight}
            onCommit={(weight) => update((now) => ({ ...now, rubric_weight: weight }))}
          />
        )}
        <span class="grow faint">
          {rubric !== 'none' &&
            (scoring.rubric_weight === undefined
              ? t`The rubric is what the judge grades on. It counts as much as all of a case's checks together.`
              : t`The rubric is what the judge grades on. For comparison, each check has a weight of 1 unless you change it.`)}
        </span>
        <Button
          icon="sparkle"
          label={t`Draft from a Skill...`}
          onClick={() => send({ type: 'draftRubric' })}
        />
      </div>
      {problems
        .filter(({ dimension }) => dimension === undefined)
        .map(({ severity, message }) => (
          <Notice key={message} level={severity}>
            {message}
          </Notice>
        ))}
      {rubric === AUTOMATIC && (
        <p class="faint">{t`Cases that ask for code are graded on the Code rubric, and the others on General. A case whose checks need no judge is scored on its checks only.`}</p>
      )}
      {typeof rubric === 'object' && (
        <OwnRubric
          rubric={rubric}
          state={state}
          update={(change) =>
            update((now) => ({
              ...now,
              rubric: change(typeof now.rubric === 'object' ? now.rubric : rubric),
            }))
          }
        />
      )}
      {inUse.map((one) => (
        <BuiltIn
          key={one.id}
          rubric={one}
          onCopy={() => set({ name: t`${one.name} (edited)`, dimensions: one.dimensions })}
        />
      ))}
    </div>
  );
}

function BuiltIn({ rubric, onCopy }: { rubric: Rubric; onCopy: () => void }): VNode {
  const { name, dimensions } = rubric;
  if (dimensions.length === 0)
    return (
      <h2>
        {name} <small>{t`a case's checks make its whole score`}</small>
      </h2>
    );
  return (
    <section aria-label={name}>
      <div class="row">
        <h2 class="grow">
          {name} <small>{t`${pointsOf(dimensions)} points`}</small>
        </h2>
        <Button icon="edit" label={t`Edit a Copy`} onClick={onCopy} />
      </div>
      {dimensions.map((dimension) => (
        <div class="dimension" key={dimension.key}>
          <h3>
            {dimension.name} <small>{t`${dimension.max} points · ${dimension.description}`}</small>
          </h3>
          <table>
            <tbody>
              {dimension.levels.map(({ from, meaning }) => (
                <tr key={from}>
                  <th scope="row" class="number">
                    {[...new Set([from, endOf(dimension, from)])].join('–')}
                  </th>
                  <td>{meaning}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </div>
      ))}
    </section>
  );
}
