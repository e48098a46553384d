import type { VNode } from 'preact';
import { useRef } from 'preact/hooks';
import { t } from '../../src/base/l10n';
import type {
  DimensionForm,
  LevelForm,
  RubricForm,
  RubricState,
  ShownRubricProblem,
} from '../../src/editor/case-editor/protocol';
import { Button, Notice } from '../base/controls';
import { NumberField } from '../base/inputs';
import { TextField } from '../base/text-field';
import { changeAt, type Update, useListFocus } from './edits';

export const NEW_DIMENSION: DimensionForm = { name: '', max: 10, description: '', levels: [] };

export function pointsOf(dimensions: readonly DimensionForm[]): number {
  return dimensions.reduce((total, { max = 0 }) => total + max, 0);
}

/** A level runs up to the one above it. */
export function endOf({ max = 0, levels }: DimensionForm, start: number): number {
  return Math.min(max, ...levels.flatMap(({ from = 0 }) => (from > start ? from - 1 : [])));
}

/** The first level starts at 0, and each later one halves the widest. They stay in order, the best first. */
function withNewLevel(dimension: DimensionForm): LevelForm[] {
  const { levels } = dimension;
  const [widest] = levels
    .map(({ from = 0 }) => ({ from, width: endOf(dimension, from) - from }))
    .sort((a, b) => b.width - a.width);
  const from =
    widest && levels.some((level) => level.from === 0)
      ? widest.from + Math.ceil(widest.width / 2)
      : 0;
  return [...levels, { from, meaning: '' }].sort((a, b) => (b.from ?? 0) - (a.from ?? 0));
}

/** Levels keep their share of a new maximum, unless two would then start at one score. */
function withMax(dimension: DimensionForm, max: number | undefined): DimensionForm {
  const scale = max && dimension.max ? max / dimension.max : 1;
  const levels = dimension.levels.map((level) => ({
    ...level,
    from: level.from && Math.round(level.from * scale),
  }));
  const areApart = new Set(levels.map(({ from }) => from)).size === levels.length;
  return { ...dimension, max, ...(areApart && { levels }) };
}

interface Props {
  rubric: RubricForm;
  state: RubricState;
  update: Update<RubricForm>;
}

export function OwnRubric({ rubric, state, update }: Props): VNode {
  const { name, drafted_from, dimensions } = rubric;
  const [root, focusNext] = useListFocus<HTMLElement>(dimensions.length);
  const change: Update<DimensionForm[]> = (edit) =>
    update((now) => ({ ...now, dimensions: edit(now.dimensions) }));
  return (
    <section ref={root} aria-label={t`Your rubric`}>
      {drafted_from && (
        <Notice level="info">{t`A model drafted this from ${drafted_from}. Check that it asks for what you need, and not for that skill's own habits.`}</Notice>
      )}
      <div class="line">
        <span class="faint">{t`Name`}</span>
        <TextField
          label={t`Name of the rubric`}
          bare
          value={name}
          onCommit={(text) => update((now) => ({ ...now, name: text }))}
        />
        <span class="faint">{t`${pointsOf(dimensions)} points in all`}</span>
      </div>
      {dimensions.map((dimension, index) => (
        <Dimension
          key={index}
          dimension={dimension}
          title={t`Dimension ${index + 1}`}
          problems={state.problems.filter((problem) => problem.dimension === index)}
          update={(edit) => change((all) => changeAt(all, index, edit))}
          onRemove={() => {
            focusNext('.secondary');
            change((all) => all.toSpliced(index, 1));
          }}
        />
      ))}
      <div class="dimension">
        <Button
          icon="add"
          label={t`Add Dimension`}
          disabled={dimensions.length >= state.mostDimensions}
          onClick={() => {
            focusNext('.title [type=text]');
            change((all) => [...all, NEW_DIMENSION]);
          }}
        />
      </div>
    </section>
  );
}

interface DimensionProps {
  dimension: DimensionForm;
  title: string;
  problems: ShownRubricProblem[];
  update: Update<DimensionForm>;
  onRemove: () => void;
}

function Dimension({ dimension, title, problems, update, onRemove }: DimensionProps): VNode {
  const { name, max, description, levels } = dimension;
  const [root, focusNext] = useListFocus<HTMLDivElement>(levels.length);
  /** Levels are scaled from where they were before the typing, or the 4 of a 40 would squash them. */
  const unscaled = useRef<DimensionForm>(undefined);
  const set = (fields: Partial<DimensionForm>): void => update((now) => ({ ...now, ...fields }));
  const setLevel = (index: number, fields: Partial<LevelForm>): void =>
    update((now) => ({
      ...now,
      levels: changeAt(now.levels, index, (level) => ({ ...level, ...fields })),
    }));
  return (
    <div ref={root} class="dimension stack" role="group" aria-label={title}>
      <div class="line title">
        {/* The judge reads the key, so a new name makes a new one. */}
        <TextField
          label={t`Name`}
          bare
          value={name}
          onCommit={(text) => set({ name: text, key: undefined })}
        />
        <NumberField
          label={t`out of`}
          name={t`Maximum`}
          value={max}
          onCommit={(value) => update((now) => withMax((unscaled.current ??= now), value))}
          onLeave={() => (unscaled.current = undefined)}
        />
        <Button icon="trash" label={t`Remove ${title}`} look="toolbar" onClick={onRemove} />
      </div>
      <TextField
        label={t`What the judge looks at`}
        bare
        lines={1}
        value={description}
        onCommit={(text) => set({ description: text })}
      />
      {levels.map(({ from, meaning }, index) => (
        <div class={meaning ? 'line level' : 'line level blank'} key={index}>
          <NumberField
            label=""
            name={t`Level ${index + 1}: from`}
            value={from}
            onCommit={(value) => setLevel(index, { from: value })}
          />
          <span class="faint">
            {from !== undefined && from <= (max ?? 0) && t`to ${endOf(dimension, from)}`}
          </span>
          <TextField
            label={t`Level ${index + 1}: meaning`}
            placeholder={t`What an answer at this level looks like`}
            bare
            lines={1}
            value={meaning}
            onCommit={(text) => setLevel(index, { meaning: text })}
          />
          <Button
            icon="close"
            label={t`Remove Level ${index + 1}`}
            look="toolbar"
            onClick={() => {
              focusNext('.link');
              update((now) => ({ ...now, levels: now.levels.toSpliced(index, 1) }));
            }}
          />
        </div>
      ))}
      <button
        type="button"
        class="link"
        onClick={() => {
          focusNext('.blank textarea');
          update((now) => ({ ...now, levels: withNewLevel(now) }));
        }}
      >{t`Add a level`}</button>
      {problems.map(({ severity, message }) => (
        <Notice key={message} level={severity}>
          {message}
        </Notice>
      ))}
    </div>
  );
}
