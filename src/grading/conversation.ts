import type { ChatMessage } from '../formats/case';

/** What a judge is shown of a conversation, besides its task and its last reply. */
export interface JudgedConversation {
  history: string;
  /** What the simulated user knew. */
  brief: string;
  between: string;
}

/** Only a speaker's name starts a line, so no message can pose as another. */
export function scriptOf(messages: readonly ChatMessage[]): string {
  return messages
    .map(
      ({ role, content }) =>
        `${role === 'user' ? 'User' : 'Assistant'}:\n${content.trim().replace(/^/gm, '    ')}`,
    )
    .join('\n\n');
}

/** Goes into the judge's instructions. */
export const CONVERSATION_NOTES = `

# This task is a conversation

There may be three more parts. In them each message is indented below the name of its speaker.

- history: what was said before the task. It was given, and is not being graded.
- user_knew: what the user knew and wanted, and told only when asked. The assistant never saw this part.
- conversation: all that was said between the task and the answer, which is only the assistant's last reply. It is absent when the first reply was the last.

Grade the outcome: what the user has at the end, from all the assistant's replies together, held against all that they asked for along the way. A quote may come from any of those replies. A question that the task needed is no fault, and neither is waiting for approval. Asking for what was already said, or for what does not matter, is a small one. Asking earns nothing by itself. A result that goes against what the user knew is wrong in that respect, even if nobody asked them. Hold nothing that the user said against the assistant.`;

/** For a reader who has only a task and an answer: the same with the whole conversation in those two. */
export function flattened<
  T extends { task: string; answer: string; conversation?: JudgedConversation | undefined },
>(submission: T): T {
  const { task, answer, conversation } = submission;
  if (!conversation) return submission;
  const { history, brief, between } = conversation;
  const joined = (...texts: string[]): string => texts.filter(Boolean).join('\n\n');
  return {
    ...submission,
    task: joined(
      history && `Said before:\n\n${history}\n\nThen the user asked:`,
      task,
      brief && `What the user knew, and told only when asked:\n\n${brief}`,
    ),
    answer: between ? joined(between, scriptOf([{ role: 'assistant', content: answer }])) : answer,
  };
}
