import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import type { Check } from '../../src/editor/case-editor/protocol';
import { TextField } from '../base/text-field';
import { asText } from './check-types';
import type { Update } from './edits';

interface Props {
  check: Check;
  name: string;
  update: Update<Check>;
}

type Fields = Record<string, unknown>;

const isObject = (value: unknown): value is Fields => typeof value === 'object' && value !== null;
const stepOf = (written: unknown): Fields => (isObject(written) ? written : { tool: written });

/** The two calls of a `tool_order`. */
export function OrderFields({ check, name, update }: Props): VNode {
  const field = (side: 'before' | 'after', key: string, placeholder: string): VNode => (
    <TextField
      label={`${name}: ${side}, ${key.replace('_', ' ')}`}
      placeholder={placeholder}
      bare
      code
      lines={1}
      value={asText(stepOf(check[side])[key])}
      onCommit={(text) =>
        update((now) => ({ ...now, [side]: { ...stepOf(now[side]), [key]: text || undefined } }))
      }
    />
  );
  return (
    <>
      <div class="line">
        {field('before', 'tool', t`First tool`)}
        {field('before', 'input_match', t`Pattern (optional)`)}
      </div>
      <div class="line">
        {field('after', 'tool', t`Later tool`)}
        {field('after', 'input_match', t`Pattern (optional)`)}
      </div>
    </>
  );
}

const TARGETS = {
  last_message: t`the answer`,
  trace: t`everything that the agent did`,
  files: t`the list of new files`,
  mock_calls: t`the calls to stand-ins`,
  file: t`a file`,
};

/** What a check looks at in place of the answer. */
export function TargetFields({ check: { target }, name, update }: Props): VNode {
  const aim = (chosen: unknown): void =>
    update((now) => ({
      ...now,
      type: now.type === 'llm_on_target' ? 'assertion' : now.type,
      target: chosen === 'last_message' ? undefined : chosen,
    }));
  return (
    <div class="line">
      <label class="inline">
        {t`on`}
        <select
          aria-label={t`${name}: target`}
          value={isObject(target) ? 'file' : asText(target)}
          onChange={({ currentTarget: { value } }) =>
            aim(value === 'file' ? { source: 'file', path: '' } : value)
          }
        >
          {Object.entries(TARGETS).map(([value, title]) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </select>
      </label>
      {isObject(target) && (
        <TextField
          label={t`${name}: target's path`}
          placeholder={t`Path`}
          bare
          code
          lines={1}
          value={asText(target.path)}
          onCommit={(path) => aim({ ...target, path })}
        />
      )}
    </div>
  );
}
