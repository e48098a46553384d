import type { SimulatedReply } from './reply';
import type { ModelRequest } from './request';

const OFFERED = /^- ([\w-]+:[\w-]+): (.*)$/gm;
const LOADED = /^Base directory for this skill: .*\n\n([^]*?)(\n\nARGUMENTS: [^]*)?$/;
const INSTRUCTED =
  /^Contents of .*\(project instructions.*\n([^]*?)(?=^Contents of |^<\/system-reminder>)/gm;
const COMMON = /^(when|with|that|this|user|from|what|your|into|have|use[sd]|ask(s|ed))$/;

const stemsOf = (text: string): string[] =>
  (text.toLowerCase().match(/[a-z]{4,}|\p{sc=Han}{2}/gu) ?? [])
    .filter((word) => !COMMON.test(word))
    .map((word) => word.slice(0, 5));

/**
 * The simulated agent loads the skill whose description shares most words with the task, if any
 * does, and then answers as it would with that skill and the project's instructions for a prompt.
 * It changes no files.
 */
export function act(
  { system, input, texts, tools, turn }: ModelRequest,
  answer: (prompt: { system: string; input: string }) => string,
): SimulatedReply {
  const all = texts.join('\n');
  const task = /<command-args>([^]*)<\/command-args>/.exec(all)?.[1] ?? input;
  const loaded = texts.flatMap((text) => LOADED.exec(text)?.[1] ?? []);
  const instructions = [...all.matchAll(INSTRUCTED)].map(([, text]) => text);
  const wanted = new Set(stemsOf(task));
  const [best] = [...all.matchAll(OFFERED)]
    .map(([, skill, description = '']) => ({
      skill,
      shared: new Set(stemsOf(description).filter((stem) => wanted.has(stem))).size,
      isAgent: description.includes('(Tools: '),
    }))
    .sort((a, b) => b.shared - a.shared);
  if (!best?.shared || turn > 0 || loaded.length > 0 || !tools.includes('Skill'))
    return {
      text: answer({ system: [system, ...instructions, ...loaded].join('\n'), input: task }),
    };
  const call = best.isAgent
    ? { name: 'Agent', input: { subagent_type: best.skill, description: 'Task', prompt: task } }
    : { name: 'Skill', input: { skill: best.skill } };
  return { tools: [call] };
}
