import { AssayError } from '../base/errors';
import { t } from '../base/l10n';
import { dollars } from '../base/text';
import { sum } from '../base/values';

export interface Reservation {
  /** Gives what a long call has cost so far. False when nothing is left for its next turn. */
  meter: (costUsd: number) => boolean;
  /** Gives the real cost, or nothing when it is unknown, and the estimate is then charged. */
  settle: (costUsd?: number) => void;
}

/** Until one call with a prompt has shown its real cost, each holds back this many times its estimate. */
const UNTESTED_GUESS_FACTOR = 20;
/** Half of all calls cost more than the mean, and the last one must fit too. */
const HEADROOM = 1.1;

/** All that one job may spend. It lets a call start only while its likely cost fits beside what is spent and in flight. */
export class Budget {
  spent = 0;
  /** Set aside for work that comes last, such as a proof. */
  heldBackUsd = 0;
  private readonly inFlight = new Set<{
    amount: number;
    metered: number;
    settled: Promise<void>;
  }>();
  private readonly history = new Map<string, { estimated: number; real: number }>();

  private readonly tested = new Set<string>();
  private paidCalls = 0;

  constructor(
    readonly limitUsd: number,
    private readonly onMetered?: () => void,
  ) {}

  get leftUsd(): number {
    return this.limitUsd - this.heldBackUsd - this.spent;
  }

  /** What is spent, with what the calls in flight are known to have cost. */
  get chargedUsd(): number {
    return this.spent + sum([...this.inFlight].map(({ metered }) => metered));
  }

  /** How many more calls it can pay for, going by those so far. None until one has cost something. */
  get callsLeft(): number {
    if (this.paidCalls === 0) return 0;
    return (this.leftUsd * this.paidCalls) / this.spent - this.inFlight.size;
  }

  /** Why a job stops when this cannot pay. */
  get reached(): AssayError {
    const message = t`This run has spent ${dollars(this.chargedUsd)}, and its budget of ${dollars(this.limitUsd)} cannot pay for more.`;
    const nextStep =
      this.spent > 0 ? t`If you resume, it gets a new budget.` : t`Go on with a larger budget.`;
    return new AssayError('BUDGET_REACHED', message, nextStep);
  }

  /**
   * Waits while calls in flight may yet leave room. Undefined when the budget cannot pay. A call that
   * may cost far more than its like gives its `ceiling`, which is then held back.
   */
  async reserve(
    kind: string,
    estimate: number,
    { ceiling, prompt = kind }: { ceiling?: number; prompt?: string } = {},
  ): Promise<Reservation | undefined> {
    for (;;) {
      const past = this.history.get(kind);
      const amount = past ? (HEADROOM * estimate * past.real) / past.estimated : estimate;
      const held = [...this.inFlight];
      if (sum(held.map((call) => call.amount)) + amount <= this.leftUsd) {
        const likely = this.tested.has(prompt) ? amount : amount * UNTESTED_GUESS_FACTOR;
        return this.hold(kind, prompt, estimate, ceiling ?? likely);
      }
      if (held.length === 0) return undefined;
      await Promise.race(held.map(({ settled }) => settled));
    }
  }

  /** For a call that one in flight waits for, and whose reservation covers it. */
  reserveWithin(kind: string, estimate: number): Reservation {
    return this.hold(kind, kind, estimate, 0);
  }

  private hold(kind: string, prompt: string, estimate: number, amount: number): Reservation {
    let wake = (): void => undefined;
    const call = { amount, metered: 0, settled: new Promise<void>((resolve) => (wake = resolve)) };
    this.inFlight.add(call);
    return {
      meter: (costUsd) => {
        call.metered = costUsd;
        this.onMetered?.();
        return this.chargedUsd < this.limitUsd - this.heldBackUsd;
      },
      settle: (costUsd) => {
        this.spent += costUsd ?? estimate;
        if (costUsd) this.paidCalls++;
        if (costUsd && estimate > 0) {
          this.tested.add(prompt);
          const { estimated = 0, real = 0 } = this.history.get(kind) ?? {};
          this.history.set(kind, { estimated: estimated + estimate, real: real + costUsd });
        }
        this.inFlight.delete(call);
        wake();
      },
    };
  }
}
