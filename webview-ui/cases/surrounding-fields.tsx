import type { VNode } from 'preact';
import { t } from '../../src/base/l10n';
import { plural } from '../../src/base/text';
import type { Mock } from '../../src/editor/case-editor/protocol';
import { Checkbox, NumberField, Select } from '../base/inputs';
import { TextField } from '../base/text-field';
import { type Update, useUpdate } from './edits';
import { type CaseFieldProps, Fold, Rows } from './rows';

export function SurroundingFields({
  testCase: { repo, setup, mocks, network },
  onChange,
}: CaseFieldProps): VNode {
  const updateRepo = useUpdate(repo ?? {}, (changed) =>
    onChange({ repo: (changed.path ?? changed.commit ?? changed.commits) ? changed : undefined }),
  );
  const repoField = (key: 'path' | 'commit', label: string, hint: string): VNode => (
    <TextField
      label={label}
      hint={hint}
      code
      value={repo?.[key] ?? ''}
      onCommit={(text) => updateRepo((now) => ({ ...now, [key]: text.trim() || undefined }))}
    />
  );
  return (
    <Fold
      title={t`Repository and tools`}
      hint={t`for agent mode: a repository, a set-up command, stand-ins (fake tools with fixed replies), or hosts`}
      isUsed={Boolean(repo ?? setup ?? mocks ?? network)}
    >
      {repo?.commits ? (
        <p class="faint">{t`A made-up repository, with ${plural(repo.commits.length, 'commit')}. Choose Edit as JSON to change them.`}</p>
      ) : (
        <div class="line">
          {repoField('path', t`Repository`, t`its path, or . for the one with these cases`)}
          {repoField('commit', t`Commit`, t`HEAD by default`)}
        </div>
      )}
      <TextField
        label={t`Set-up`}
        hint={t`a command that prepares the folder, once you allow it`}
        code
        lines={1}
        value={setup ?? ''}
        onCommit={(text) => onChange({ setup: text.trim() ? text : undefined })}
      />
      <TextField
        label={t`Hosts`}
        hint={t`all that the agent may reach, once you allow it`}
        code
        placeholder={t`such as docs.example.com`}
        value={network?.join(' ') ?? ''}
        onCommit={(text) => onChange({ network: text.match(/[^\s,]+/g) ?? undefined })}
      />
      <Rows<Mock>
        items={mocks}
        onChange={(changed) => onChange({ mocks: changed })}
        nameOf={(position) => t`Stand-in ${position}`}
        add={t`Add a stand-in for a tool or a command`}
        blanks={[{ command: '', reply: '' }]}
        row={(mock, name, update) => <StandInFields mock={mock} name={name} update={update} />}
      />
    </Fold>
  );
}

function StandInFields({
  mock,
  name,
  update,
}: {
  mock: Mock;
  name: string;
  update: Update<Mock>;
}): VNode {
  const isCommand = mock.command !== undefined;
  const set = (fields: Partial<Mock>): void => update((now) => ({ ...now, ...fields }));
  const field = (
    key: 'command' | 'server' | 'tool' | 'when' | 'reply' | 'description',
    label: string,
    hint?: string,
  ): VNode => (
    <TextField
      key={key}
      label={label}
      name={`${name}: ${label}`}
      {...(hint ? { hint } : { bare: true })}
      {...(key === 'reply' && { lines: 2 })}
      code
      value={mock[key] ?? ''}
      onCommit={(text) => set({ [key]: text })}
    />
  );
  return (
    <>
      <div class="line wrap">
        <strong>{name}</strong>
        <Select<boolean>
          label={t`${name}: kind`}
          value={isCommand}
          options={[
            [true, t`Command`],
            [false, t`MCP tool`],
          ]}
          onChange={(toCommand) =>
            update(({ when, reply }) => ({
              ...(toCommand ? { command: '' } : { server: '', tool: '' }),
              when,
              reply,
            }))
          }
        />
        {isCommand
          ? field('command', t`Command, such as gh`)
          : [field('server', t`Server`), field('tool', t`Tool`)]}
        {isCommand ? (
          <NumberField
            label={t`exit code`}
            name={`${name}: ${t`exit code`}`}
            placeholder="0"
            value={mock.exit}
            onCommit={(exit) => set({ exit: exit && Math.round(exit) })}
          />
        ) : (
          <Checkbox
            label={t`error`}
            name={`${name}: ${t`error`}`}
            checked={mock.error === true}
            onChange={(isOn) => set({ error: isOn || undefined })}
          />
        )}
      </div>
      {!isCommand && field('description', t`Description`, t`what Claude is told of the tool`)}
      {field('when', t`When`, t`a pattern in the arguments; leave it empty for every call`)}
      {field('reply', t`Reply`, t`what the real one would say`)}
    </>
  );
}
