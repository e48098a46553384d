import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import { Checkbox, NumberField } from '../base/inputs';
import { TextField } from '../base/text-field';
import { useUpdate } from './edits';
import { type CaseFieldProps, Fold, Rows } from './rows';

export function ConversationFields({
  testCase: { history, turns, user },
  onChange,
}: CaseFieldProps): VNode {
  const updateUser = useUpdate(user, (changed) => onChange({ user: changed }));
  return (
    <Fold
      title={t`Conversation`}
      hint={t`earlier messages, follow-ups, or a simulated user`}
      isUsed={Boolean(history ?? turns ?? user)}
    >
      <Rows<NonNullable<typeof history>[number]>
        items={history}
        onChange={(changed) => onChange({ history: changed })}
        nameOf={(position) => t`Earlier message ${position}`}
        add={t`Add an exchange before the input`}
        blanks={[
          { role: 'user', content: '' },
          { role: 'assistant', content: '' },
        ]}
        row={({ role, content }, name, update) => (
          <TextField
            label={name}
            hint={role === 'user' ? t`from the user` : t`from Claude`}
            lines={1}
            value={content}
            onCommit={(text) => update((now) => ({ ...now, content: text }))}
          />
        )}
      />
      <Rows
        items={turns}
        onChange={(changed) => onChange({ turns: changed })}
        nameOf={(position) => t`Follow-up ${position}`}
        add={t`Add a follow-up`}
        blanks={['']}
        row={(text, name, update) => (
          <TextField
            label={name}
            hint={t`sent after Claude's reply, whatever that says`}
            lines={1}
            value={text}
            onCommit={(typed) => update(() => typed)}
          />
        )}
      />
      <div class="line wrap">
        <Checkbox
          label={t`A simulated user answers Claude's questions`}
          checked={user !== undefined}
          onChange={(isOn) => updateUser(() => (isOn ? { brief: '' } : undefined))}
        />
        {user && (
          <NumberField
            label={t`limit on replies`}
            placeholder="6"
            value={user.max_turns}
            onCommit={(most) =>
              updateUser((now) => ({
                brief: '',
                ...now,
                max_turns: most ? Math.ceil(Math.abs(most)) : undefined,
              }))
            }
          />
        )}
      </div>
      {user && (
        <TextField
          label={t`What the user knows`}
          hint={t`the simulated user tells this only when asked`}
          lines={2}
          value={user.brief}
          onCommit={(brief) => updateUser((now) => ({ ...now, brief }))}
        />
      )}
    </Fold>
  );
}
