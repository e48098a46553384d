import { randomUUID } from 'node:crypto';
import { resolve } from 'node:path';
import { AssayError } from '../base/errors';
import { hashOf } from '../base/hash';
import { t } from '../base/l10n';
import { dollars } from '../base/text';
import { pinned } from '../claude/providers/profile';
import { nativeOf } from '../compare/agent/native';
import { agentNotes, bashAccess, type ModeRequest, termsOf } from '../compare/agent/terms';
import { systemPromptOf } from '../compare/answer-prompt';
import { modeWithin } from '../compare/plan/models';
import type { Mode } from '../formats/mode';
import type { Library } from '../library/library';
import { resolveSource } from '../library/resolve';
import { SKILLS } from '../library/skills';
import { Budget } from '../runner/budget';
import { policyFor, type RunContext, withConnection } from '../runner/context';
import { statOf } from '../system/files';
import { chatLockName, type ChatRecord, findChat } from '../workspace/chats';
import { type Lock, tryLock } from '../workspace/lock';
import { readTokenThreshold } from '../workspace/settings';
import { Chat } from './chat';
import type { Persona } from './transport';

export interface ChatRequest extends Pick<ModeRequest, 'maxTurns' | 'maxCost'> {
  skill?: string | undefined;
  mode?: Mode | undefined;
  thinking?: boolean | undefined;
  name?: string | undefined;
  /** A conversation's name or id, or true for the latest. */
  resume?: string | true | undefined;
  threshold?: number | undefined;
  /** Lets a skill keep its allowed-tools, hooks and inline shell. */
  allowExec?: boolean | undefined;
}

/** Of Claude's models. A profile gives that of any other. */
const SMALLEST_WINDOW = 200_000;

type Terms = Pick<ChatRecord, 'name' | 'skill' | 'mode' | 'model' | 'thinking'>;

function blank({ name, skill, mode, model, thinking }: Terms): ChatRecord {
  return {
    ...{ id: randomUUID(), name, updated_at: '', skill, mode, model, thinking, cost_usd: 0 },
    ...{ turns: [], session: null, summary: null, failed_summaries: 0, exports: [], files: {} },
  };
}

/** One visit to the playground: a conversation, and the changes that the user makes to it. */
export class ChatSession {
  private lock: Lock | undefined;

  private constructor(
    readonly chat: Chat,
    private readonly library: Library,
    private readonly request: ChatRequest,
  ) {}

  /** `notes` say what is talked to, and who pays. Nothing is bought. */
  static async open(
    context: RunContext,
    library: Library,
    request: ChatRequest,
    signal: AbortSignal,
  ): Promise<{ chatSession: ChatSession; notes: string[] }> {
    const { workspace } = library;
    const { resume } = request;
    const earlier = resume ? await findChat(workspace, resume === true ? '' : resume) : undefined;
    const policy = await policyFor(context, workspace);
    const isChosen = context.flags.scenarios?.chat?.model ?? context.profile;
    const wanted = earlier && !isChosen ? pinned(earlier.model) : policy.scenarios.chat.model;
    const connection = await withConnection(
      context,
      { simulated: false, signal, models: [wanted] },
      (found) => found,
    );
    const model = connection.info.model(wanted);
    const { mode, notes } = modeWithin([model], request.mode ?? earlier?.mode ?? 'prompt');
    const terms = {
      mode,
      model: model.id,
      name: request.name ?? earlier?.name ?? '',
      thinking: request.thinking ?? earlier?.thinking ?? true,
    };
    const isSame = earlier?.mode === mode && earlier.model === model.id;
    const record = earlier
      ? { ...earlier, ...terms, session: isSame ? earlier.session : null }
      : blank({ ...terms, skill: null });
    const threshold = Math.min(
      request.threshold ?? (await readTokenThreshold(workspace)),
      model.abilities.context_tokens ?? SMALLEST_WINDOW,
    );

    const budget = new Budget(context.budgetUsd);
    const setting = { context, workspace, connection, policy, budget };
    const chat = new Chat(setting, record, { system: '', spec: undefined }, threshold);
    const chatSession = new ChatSession(chat, library, request);
    notes.push(...(await chatSession.useSkill(request.skill)));
    await chatSession.takeLock();
    const { label, warning = '' } = model.account;
    const price = t`Talking to ${record.skill?.name ?? t`no skill`} on ${model.id}, paid by ${label}, up to ${dollars(context.budgetUsd)}. ${warning}`;
    return { chatSession, notes: [price.trim(), ...notes] };
  }

  /** Switches to a skill, or reads the present one again. The conversation goes on. */
  async useSkill(reference = this.chat.record.skill?.reference): Promise<string[]> {
    const { chat, library, request } = this;
    const { record } = chat;
    const { context } = chat.setting;
    const source =
      reference === undefined ? undefined : await resolveSource(library, SKILLS, reference);
    const persona: Persona = {
      system: source ? systemPromptOf(source.body).text : '',
      spec: undefined,
    };
    const notes: string[] = [];
    if (record.mode === 'agent') {
      const { terms, notes: ofBash } = await termsOf(context, request);
      const powers = request.allowExec ?? false;
      const native = source && { ...nativeOf(source.body, source), given: false };
      notes.push(
        ...ofBash,
        ...(native ? agentNotes(native, powers).map((note) => `${source.name}: ${note}.`) : []),
      );
      persona.spec = {
        skills: [],
        given: native?.skill,
        powers,
        bash: await bashAccess(context, terms),
        maxTurns: terms.max_turns,
        maxCostUsd: terms.max_cost_usd,
      };
    }
    chat.assertFits(persona);
    const hash = hashOf(source?.body.content, persona.system);
    // The CLI keeps the prompt that a session began with.
    if ((record.skill && record.skill.hash !== hash) || (!record.skill && source))
      record.session = null;
    if (source && reference)
      record.skill = {
        reference: (await statOf(reference)) ? resolve(reference) : reference,
        name: source.name,
        hash,
      };
    chat.persona = persona;
    return notes;
  }

  /** Begins a new conversation on the same terms. The old one stays on disk. */
  async clear(): Promise<void> {
    this.chat.record = blank({ ...this.chat.record, name: '' });
    await this.takeLock();
  }

  async close(): Promise<void> {
    await this.lock?.release();
  }

  private async takeLock(): Promise<void> {
    await this.close();
    // In a folder that cannot be written there is nothing to guard, and each save says so.
    const lock = await tryLock(this.library.workspace, chatLockName(this.chat.record.id)).catch(
      () => null,
    );
    if (lock === undefined)
      throw new AssayError('PROJECT_BUSY', t`This conversation is open in another terminal.`);
    this.lock = lock ?? undefined;
  }
}
