import type { z } from '../../base/zod';
import { Notebook } from '../../memory/notebook';
import { OF_THE_PROMPT } from '../../runner/retry';
import type { Prompt } from '../../runner/task';
import type { SearchCandidate } from '../../workspace/projects/iteration-log';
import { searchCases } from './graded';
import { breachesSchema, breachIn, rulesPrompt } from './rules-check';
import { proposalFor } from './search/edits';
import type { Oracle } from './search/oracle';
import { contentOf } from './subject';
import { type SearchContext, Tester } from './tester';

/** The oracle that buys from a model, and keeps all that it buys in the project. */
export function liveOracle(searchContext: SearchContext, answersLeft: () => number): Oracle {
  const { runner, store, folder, log, onStep } = searchContext;
  const tester = new Tester(searchContext);
  const notebook = new Notebook(folder.memoryDir, 'What the iterations have tried');
  const written = new Set<string>();

  /** Null when the model could not do it. An outage is thrown. */
  const ask = <T>(
    { id, round, label }: SearchCandidate,
    what: string,
    prompt: Prompt,
    schema: z.ZodType<T>,
  ): Promise<T | null> =>
    folder.once(round, `${id}.${what}`, schema.nullable(), async () => {
      const task = {
        ...prompt,
        scenario: 'iterate',
        target: `${what} ${label}`,
        subject: id,
      } as const;
      const outcome = await runner.structured(task, schema);
      if (outcome.ok) return outcome.value;
      const { code } = outcome.error;
      if (OF_THE_PROMPT.has(code) || code === 'OUTPUT_PARSE_FAILED') return null;
      throw runner.stopReason ?? outcome.error;
    });

  return {
    cases: searchCases(store).map(({ id, input, expected }) => ({ id, input, expected })),
    async propose(candidate, prompt, text) {
      onStep(`proposing an edit by ${candidate.strategy ?? ''}`);
      return (await ask(candidate, 'proposal', prompt, proposalFor(text))) ?? undefined;
    },
    async breach(candidate, parent) {
      const { rules } = log.params;
      if (!rules) return undefined;
      const reply = await ask(
        candidate,
        'check',
        rulesPrompt(rules, parent.text, candidate.text),
        breachesSchema,
      );
      return reply ? breachIn(rules, reply) : 'It could not be checked against the rules.';
    },
    test: (candidate, caseIds) => tester.test(candidate, caseIds),
    answersLeft,
    notes: () => notebook.read(),
    remember: (note) => notebook.write({ ...note, name: `iteration_${log.number}_${note.name}` }),
    async save() {
      for (const { id, round, text } of log.candidates.filter(
        (one) => one.round > 0 && !written.has(one.id),
      )) {
        await folder.writeCandidate(round, id, contentOf(log, text));
        written.add(id);
      }
      await folder.write(log);
    },
  };
}
