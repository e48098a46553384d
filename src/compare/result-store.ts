import { setImmediate } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { messageOf } from '../base/errors';
import { hashOf } from '../base/hash';
import { scoreOf } from '../grading/score';
import { isReadOnly, type Project } from '../workspace/projects/project';
import { type AnswerReview, recordName, reviewsOf } from '../workspace/projects/records';
import {
  readResult,
  type Result,
  type ResultKey,
  resultStamp,
  writeResult,
} from '../workspace/projects/results';
import { readInheritedResults } from '../workspace/skillmanager/results';
import { isSpared } from './course';
import { type Design, readDesign, schedule, type Slot } from './design';
import { asOutage, codeOf, outageIn, reopened } from './outages';

/** Where one result stands. Only `scored` and `failed` count towards a mean. */
export type ResultState =
  | { state: 'pending' | 'answered' | 'skipped' }
  | { state: 'unscored' | 'broken'; why: string }
  | { state: 'scored'; score: number }
  | { state: 'failed'; score: 0; why: string };

/** Failures that are the skill's own. Every other kind is the set-up's, and is never a score. */
const SKILL_FAILURES = [
  'MODEL_REFUSED',
  'CONTEXT_TOO_LONG',
  'EMPTY_ANSWER',
  'NOT_STARTED',
  'TURN_LIMIT',
  'COST_LIMIT',
];
/** How long reading may keep the rest of the process waiting. */
const SLICE_MS = 10;

export const isSkillFailure = (error: string): boolean =>
  SKILL_FAILURES.some((code) => error.startsWith(`${code}:`));

/** A project's results: what is on disk, what each is worth, and what is still due. */
export class ResultStore {
  private readonly results = new Map<string, Result>();
  private readonly damage = new Map<string, string>();
  private readonly stamps = new Map<string, string | undefined>();
  /** The results that are stored with a score, which an outage gave them. */
  private readonly withdrawn = new Set<string>();
  private reviews = { found: new Map<string, AnswerReview>(), problems: [] as string[] };
  readonly slots: readonly Slot[];
  /** Rejects when this process may no longer write. */
  confirmLock: (() => Promise<void>) | undefined;

  private constructor(
    readonly project: Project,
    readonly design: Design,
    /** The folder that holds the results. */
    readonly dir: string,
  ) {
    this.slots = schedule(design, project.config.seed, project.config.shard);
  }

  /** The results of another design, which lie in a folder of their own under the same lock. */
  async beside(dir: string, design: Design): Promise<ResultStore> {
    const store = new ResultStore(this.project, design, dir);
    store.confirmLock = this.confirmLock;
    await store.catchUp();
    return store;
  }

  /** For answers that belong to no listed project. */
  static async unlisted(project: Project, design: Design): Promise<ResultStore> {
    const store = new ResultStore(project, design, project.dir);
    await store.catchUp();
    return store;
  }

  static async load(project: Project): Promise<ResultStore> {
    const store = new ResultStore(project, await readDesign(project), project.dir);
    if (isReadOnly(project.config)) return store.inherit();
    await store.catchUp();
    return store;
  }

  /** Reads the results and reviews that have changed on disk. False when none has. */
  async catchUp(): Promise<boolean> {
    if (isReadOnly(this.project.config)) return false;
    const { reviews } = this;
    const changed: Slot[] = [];
    let since = performance.now();
    for (const slot of this.slots) {
      if (this.read(slot)) changed.push(slot);
      if (performance.now() - since < SLICE_MS) continue;
      await setImmediate();
      since = performance.now();
    }
    this.withdrawOutages(changed);
    if (this.withdrawn.size > 0 && this.dir === this.project.dir) {
      const cases = this.slots.filter((slot) => this.isWithdrawn(slot)).map(({ caseId }) => caseId);
      this.project.config = reopened(this.project.config, cases);
    }
    await this.readReviews();
    return changed.length > 0 || !isDeepStrictEqual(reviews, this.reviews);
  }

  private withdrawOutages(slots: readonly Slot[]): void {
    for (const slot of slots) {
      const result = this.get(slot);
      const outage = result && outageIn(result, slot.trial, () => this.answersTo(slot));
      if (!outage) continue;
      this.results.set(recordName(slot), asOutage(result, outage));
      this.withdrawn.add(recordName(slot));
    }
  }

  isWithdrawn(key: ResultKey): boolean {
    return this.withdrawn.has(recordName(key));
  }

  /** The user can review an answer at any time, also while the project runs. */
  async readReviews(): Promise<void> {
    this.reviews = await reviewsOf(this.dir).all();
  }

  /** What the user made of the answer that this result now holds. */
  review(key: ResultKey): AnswerReview | undefined {
    const review = this.reviews.found.get(recordName(key));
    if (!review) return undefined;
    return review.answer_hash === hashOf(this.get(key)?.actual_output) ? review : undefined;
  }

  private async inherit(): Promise<this> {
    for (const found of await readInheritedResults(this.project)) {
      if ('result' in found) this.results.set(recordName(found.key), found.result);
      else this.damage.set(found.key ? recordName(found.key) : found.path, found.problem);
    }
    this.withdrawOutages(this.slots);
    return this;
  }

  /** False when the file is as it was last read. */
  private read(key: ResultKey): boolean {
    const name = recordName(key);
    const before = this.damage.get(name);
    try {
      const stamp = resultStamp(this.dir, key);
      if (stamp === this.stamps.get(name)) return false;
      this.stamps.set(name, stamp);
      this.damage.delete(name);
      this.results.delete(name);
      this.withdrawn.delete(name);
      if (stamp) this.results.set(name, readResult(this.dir, key));
    } catch (error) {
      // The cause may pass, as a virus scanner's hold does, so the file is tried again next time.
      this.stamps.set(name, 'unread');
      this.damage.set(name, messageOf(error));
      return this.damage.get(name) !== before;
    }
    return true;
  }

  get(key: ResultKey): Result | undefined {
    return this.results.get(recordName(key));
  }

  /** What each variant has for the same case and repeat. */
  answersTo(key: ResultKey): Result[] {
    return this.design.variants.flatMap((one) => this.get({ ...key, variant: one.key }) ?? []);
  }

  /** Every result that there is, in the order of the slots. */
  get held(): Result[] {
    return this.slots.flatMap((slot) => this.get(slot) ?? []);
  }

  /** Resolves once the result is on disk. */
  async save(key: ResultKey, result: Result): Promise<void> {
    await this.confirmLock?.();
    await writeResult(this.dir, key, result);
    this.results.set(recordName(key), result);
    this.withdrawn.delete(recordName(key));
  }

  /** What is wrong with each file that cannot be read. */
  get problems(): string[] {
    return [...this.damage.values(), ...this.reviews.problems];
  }

  get progress(): { done: number; total: number } {
    const done = this.slots.filter((slot) => 'score' in this.standing(slot)).length;
    return { done, total: done + this.slots.filter((slot) => this.lacksScore(slot)).length };
  }

  /** It has no score, and is meant to have one. */
  lacksScore(slot: Slot): boolean {
    const standing = this.standing(slot);
    return !('score' in standing) && standing.state !== 'skipped';
  }

  standing(slot: Slot): ResultState {
    const found = this.standingOnDisk(slot);
    return 'score' in found || !this.isSpared(slot) ? found : { state: 'skipped' };
  }

  /** A race spares only the project's own results. */
  private isSpared(slot: Slot): boolean {
    return this.dir === this.project.dir && isSpared(this.project.config, slot);
  }

  private standingOnDisk(slot: Slot): ResultState {
    const damage = this.damage.get(recordName(slot));
    if (damage) return { state: 'broken', why: damage };
    const result = this.get(slot);
    if (!result || result.under_way) return { state: 'pending' };
    if (result.status === 'completed') {
      const score = scoreOf(result, slot.trial);
      if (score !== undefined)
        return { state: 'scored', score: this.review(slot)?.override?.score ?? score };
      const why = result.check_error ?? result.judge_error;
      return why ? { state: 'unscored', why } : { state: 'answered' };
    }
    const why = result.error ?? 'UNKNOWN';
    // SkillManager's errors were outages: even its timeouts hid rate limits and failed logins.
    if (isReadOnly(this.project.config)) return { state: 'unscored', why };
    const ownFault = isSkillFailure(why) || result.missed_timeout !== undefined;
    return ownFault ? { state: 'failed', score: 0, why } : { state: 'unscored', why };
  }

  /**
   * Counts a timeout against its skill where another variant finished the case. Call it only for
   * slots just tried, in a run that met no outage: a stalled network looks the same.
   */
  async settleTimeouts(
    tried: readonly Slot[],
    timeoutSeconds: number,
    peers: ResultStore = this,
  ): Promise<void> {
    for (const slot of tried) {
      const result = this.get(slot);
      if (!result || codeOf(result) !== 'CLI_TIMEOUT') continue;
      if (peers.answersTo(slot).some(({ status }) => status === 'completed'))
        await this.save(slot, { ...result, missed_timeout: timeoutSeconds });
    }
  }

  /** What a run with this timeout would work on. The most tried go last, where they hold up nothing. */
  due(timeoutSeconds: number): Slot[] {
    const isDue = (slot: Slot): boolean =>
      ['pending', 'answered', 'unscored'].includes(this.standing(slot).state) ||
      ((this.get(slot)?.missed_timeout ?? Infinity) < timeoutSeconds && !this.isSpared(slot));
    const failedCalls = (slot: Slot): number => {
      const result = this.get(slot);
      return result?.usage[result.status === 'completed' ? 'judge' : 'answer'].calls ?? 0;
    };
    return this.slots.filter(isDue).sort((a, b) => failedCalls(a) - failedCalls(b));
  }
}
