import type { VNode } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { t } from '../../../src/base/l10n';
import type {
  Candidate,
  RecomposeChoice,
  RecomposeInputs,
  TabView,
} from '../../../src/editor/dashboard/protocol';
import { Badge, Button, Section } from '../../base/controls';
import { TextField } from '../../base/text-field';
import { act, send } from '../host';
import { DraftList } from './draft-list';
import { PassageLink } from './passage-link';

const choose = (choice: RecomposeChoice): void => send({ type: 'choose', choice });
const ORIGINS: Record<Candidate['origin'], string> = {
  measured: t`measured`,
  analysis: t`model's opinion`,
  selected: t`your choice`,
};

export function RecomposeTab({ inputs, drafts }: Extract<TabView, { tab: 'recompose' }>): VNode {
  const { candidates, sources, base, rules } = inputs;
  const kept = candidates.filter((one) => one.kept).length;
  return (
    <>
      <DraftList drafts={drafts} />
      <Section
        title={t`Keep word for word`}
        hint={t`You have ticked ${kept}. Parts whose effect was measured come first.`}
      >
        {candidates.length === 0 && (
          <p class="faint">
            {t`There are no passages yet.`}{' '}
            <button
              type="button"
              class="link"
              onClick={act('analyze')}
            >{t`Analyze the differences`}</button>
            {t`, measure a skill's parts, or select some text below.`}
          </p>
        )}
        {candidates.map((candidate) => (
          <CandidateRow key={candidate.id} candidate={candidate} />
        ))}
      </Section>
      <Section
        title={t`Or keep any text`}
        hint={t`Open a skill below, select some of its text, and choose Keep Selection.`}
      >
        {sources.map((source) => (
          <SourceText key={source.variant} source={source} />
        ))}
      </Section>
      <div class="row top actions">
        <TextField
          label={t`What to keep or avoid`}
          hint={t`anything else that the new draft should keep or avoid, in your own words`}
          lines={2}
          value={rules}
          patient
          onCommit={(text) => choose({ action: 'rules', rules: text })}
        />
        <label>
          {t`Start from`}
          <select
            value={base}
            onChange={({ currentTarget }) =>
              choose({ action: 'base', variant: currentTarget.value })
            }
          >
            {sources.map(({ variant, label }) => (
              <option key={variant} value={variant}>
                {label}
              </option>
            ))}
          </select>
        </label>
      </div>
      <div class="row actions">
        <Button
          icon="git-merge"
          label={t`Recompose...`}
          look="primary"
          onClick={act('recompose')}
        />
        <span class="faint">{t`The draft opens as a diff. No file of yours changes until you apply it.`}</span>
      </div>
    </>
  );
}

function CandidateRow({
  candidate: { id, variant, label, text, lines, origin, note, kept },
}: {
  candidate: Candidate;
}): VNode {
  return (
    <div class="row top claim">
      <input
        id={id}
        type="checkbox"
        aria-label={text}
        checked={kept}
        onChange={({ currentTarget }) =>
          choose({ action: 'tick', id, kept: currentTarget.checked })
        }
      />
      <div class="grow">
        <label for={id} class="quoted">
          {text}
        </label>
        <p class="faint">
          <Badge>{ORIGINS[origin]}</Badge>{' '}
          <PassageLink variant={variant} label={label} lines={lines} />{' '}
          {origin !== 'selected' && `· ${note}`}
        </p>
      </div>
    </div>
  );
}

/** A field that refuses edits. A `readonly` one has no caret, so the keyboard could not select in it. */
function SourceText({
  source: { variant, label, body },
}: {
  source: RecomposeInputs['sources'][number];
}): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  const [selected, setSelected] = useState('');
  useEffect(() => {
    const follow = (): void => {
      const { value = '', selectionStart, selectionEnd } = field.current ?? {};
      setSelected(value.slice(selectionStart, selectionEnd).trim());
    };
    document.addEventListener('selectionchange', follow);
    return () => document.removeEventListener('selectionchange', follow);
  }, []);
  return (
    <details class="source">
      <summary>{label}</summary>
      <textarea
        ref={field}
        aria-readonly
        spellcheck={false}
        onBeforeInput={(event) => event.preventDefault()}
        aria-label={t`The text of ${label}`}
        value={body}
      />
      <Button
        icon="pin"
        label={t`Keep Selection`}
        disabled={selected === ''}
        onClick={() => choose({ action: 'select', variant, text: selected })}
      />
    </details>
  );
}
