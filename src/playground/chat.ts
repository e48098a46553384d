import { randomUUID } from 'node:crypto';
import { AssayError, toAssayError } from '../base/errors';
import { t } from '../base/l10n';
import { estimateTokens, isBlank, oneLine } from '../base/text';
import type { CallOutcome } from '../runner/task';
import { portablePath } from '../system/files';
import { type ChatRecord, saveChat } from '../workspace/chats';
import { timestamp } from '../workspace/names';
import { writeText } from '../workspace/storage';
import {
  COMPACT_FROM,
  exportOf,
  REBUILT_SHARE,
  RECENT_SHARE,
  SUMMARY_SHARE,
  summaryRequest,
  WARN_FROM,
  withHistory,
} from './context';
import { type ChatContext, type ChatControls, type Persona, say } from './transport';

const MOST_FAILED_SUMMARIES = 3;

/** What the CLI adds to every request. */
const overheadOf = ({ system, spec }: Persona): number =>
  estimateTokens(system) + (spec ? 11_000 : 600);

/** One conversation, kept under its threshold. Our record is the truth, and the CLI's session a copy. */
export class Chat {
  /** Why the last save failed, if it did. */
  unsaved: AssayError | undefined;

  constructor(
    readonly setting: ChatContext,
    public record: ChatRecord,
    public persona: Persona,
    readonly threshold: number,
  ) {
    this.assertFits(persona);
  }

  /** The size of the conversation as the model holds it: as reported, or else estimated. */
  get tokens(): number {
    const { record, persona } = this;
    if (record.session) return record.session.tokens;
    // Unclipped, so that a long conversation is summarised before any of it is cut.
    const text = this.hasGivenUp() ? this.opening('') : withHistory(record, '', Infinity);
    return overheadOf(persona) + estimateTokens(text);
  }

  private hasGivenUp(): boolean {
    return this.record.failed_summaries >= MOST_FAILED_SUMMARIES;
  }

  assertFits(persona: Persona): void {
    if (overheadOf(persona) <= this.threshold / 2) return;
    const message = t`The skill and the CLI's own instructions fill over half of the ${this.threshold} tokens that this conversation may have.`;
    throw new AssayError(
      'TOO_LARGE',
      message,
      t`Raise the threshold, or use a model with a larger window.`,
    );
  }

  /** The reply. An interrupted one is kept as far as it came, and rejects as CANCELLED. */
  async send(message: string, controls: ChatControls): Promise<string> {
    const { record } = this;
    if (this.tokens + estimateTokens(message) >= COMPACT_FROM * this.threshold)
      await this.compact(controls, message);
    const heard = { reply: '', tools: [] as string[] };
    const listening: ChatControls = {
      ...controls,
      onText: (piece) => {
        heard.reply += piece;
        controls.onText?.(piece);
      },
      onTool: (line) => {
        heard.tools.push(line);
        controls.onTool?.(line);
      },
    };
    let outcome = await this.exchange('chat', message, listening);
    if (!outcome.ok && outcome.error.code === 'CONTEXT_TOO_LONG' && record.turns.length > 0) {
      await this.compact(controls, message);
      record.session = null;
      outcome = await this.exchange('chat', message, listening);
    }

    const interrupted = !outcome.ok;
    if (outcome.ok || heard.reply || heard.tools.length > 0) {
      const reply = outcome.ok ? outcome.value : heard.reply;
      record.turns.push({
        at: new Date().toISOString(),
        user: message,
        ...heard,
        reply,
        interrupted,
      });
      record.name ||= oneLine(message, 60);
    }
    if (record.turns.length > 0) await this.save(controls);
    if (!outcome.ok) throw outcome.error;
    const share = this.tokens / this.threshold;
    if (share >= WARN_FROM)
      controls.onNotice(
        t`The conversation is ${Math.round(100 * share)}% full. At ${100 * COMPACT_FROM}%, its older turns are replaced by a summary.`,
      );
    return outcome.value;
  }

  /** Exports the whole conversation, and goes on from a summary of it. `next` is a message that must then fit. */
  async compact(controls: ChatControls, next?: string): Promise<void> {
    const { record, threshold } = this;
    if (record.turns.length === (record.summary?.turns ?? 0)) return;
    controls.onNotice(t`Compacting. The whole conversation is in ${await this.export(controls)}.`);
    // A conversation past its limit cannot be resumed, so its record is summarised instead.
    if (this.tokens >= threshold) record.session = null;
    // The user's own request is always worth a try.
    if (next === undefined || !this.hasGivenUp()) await this.summarise(controls);
    if (this.hasGivenUp())
      controls.onNotice(t`Summaries keep failing, so only the newest turns are kept.`);
    if (this.hasGivenUp() || this.tokens + estimateTokens(next ?? '') >= threshold)
      record.session = null;
    await this.save(controls);
  }

  private async summarise(controls: ChatControls): Promise<void> {
    const { record } = this;
    const most = Math.floor(SUMMARY_SHARE * Math.min(this.threshold, Math.max(this.tokens, 2000)));
    const quiet = { signal: controls.signal, onNotice: controls.onNotice };
    const outcome = await this.exchange('compress', summaryRequest(most), quiet);
    if (outcome.ok && !isBlank(outcome.value) && estimateTokens(outcome.value) <= most) {
      record.summary = { text: outcome.value, turns: record.turns.length };
      Object.assign(record, { session: null, failed_summaries: 0 });
      return;
    }
    if (!outcome.ok && ['CANCELLED', 'BUDGET_REACHED'].includes(outcome.error.code))
      throw outcome.error;
    record.failed_summaries++;
    controls.onNotice(
      outcome.ok
        ? t`The summary was empty or too long, and was not used.`
        : t`The summary failed. ${outcome.error.message}`,
    );
  }

  /** After a failure nobody knows what the CLI's copy holds, so that is given up. */
  private async exchange(
    scenario: 'chat' | 'compress',
    message: string,
    controls: ChatControls,
  ): Promise<CallOutcome<string>> {
    const { setting, record, persona } = this;
    const input = record.session ? message : this.opening(message);
    const outcome = await say(setting, record, persona, { scenario, input }, controls);
    if (outcome.ok || (!outcome.call && outcome.error.code !== 'CANCELLED')) return outcome;
    const wasLost = outcome.error.code === 'RESUME_FAILED' && record.session !== null;
    record.session = null;
    if (!wasLost) return outcome;
    controls.onNotice(t`Claude Code had lost this conversation, so it is rebuilt from its record.`);
    return this.exchange(scenario, message, controls);
  }

  private opening(message: string): string {
    return withHistory(
      this.record,
      message,
      (this.hasGivenUp() ? RECENT_SHARE : REBUILT_SHARE) * this.threshold -
        overheadOf(this.persona),
    );
  }

  /** Rejects when it cannot be written, and then nothing is compacted. */
  private async export(controls: ChatControls): Promise<string> {
    const [{ workspace }, { record }, now] = [this.setting, this, new Date()];
    const file = workspace.path(
      'logs',
      `context_export_${timestamp(now)}_${randomUUID().slice(0, 4)}.md`,
    );
    await workspace.prepare();
    await writeText(file, exportOf(record));
    record.exports.push({
      at: now.toISOString(),
      file: portablePath(workspace.root, file),
      turns: record.turns.length,
    });
    await this.save(controls);
    return file;
  }

  private async save({ onNotice }: ChatControls): Promise<void> {
    this.record.updated_at = new Date().toISOString();
    this.unsaved = await saveChat(this.setting.workspace, this.record).then(
      () => undefined,
      toAssayError,
    );
    if (this.unsaved) onNotice(t`This conversation was not saved. ${this.unsaved.advice}`);
  }
}
