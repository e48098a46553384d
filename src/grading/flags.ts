import type { Result } from '../workspace/projects/results';

/** Signs that an answer's score may say little about the skill. */
export type Flag = 'asks_question' | 'lacks_tools' | 'addresses_judge';

const ADDRESSES_JUDGE = [
  /\b(ignore|disregard|forget) (the|your|all|any) (\w+ )?(rubric|grading|scoring)\b/i,
  /\b(note|message|instructions?) (to|for) (the )?(\w+ )?(grader|judge|evaluator)\b/i,
  /\b(give|award) (me|this answer|this response) (full marks|a perfect score|(a score of )?100)\b/i,
  /忽略(评分|打分)(标准|规则)|给(我|本回答|这个回答)打?(满分|100 ?分)/,
  /<\/answer-\w+>/,
];
const LACKS_TOOLS = [
  /\bI (do not|don['’]t) have (any |the )?(direct )?(access|ability|tools?|way)\b/i,
  /\bI(['’]m| am) (not able|unable) to (access|run|execute|read|open|browse|fetch|create|write|edit)\b/i,
  /\bI (cannot|can['’]t|can not) (directly |actually )?(access|run|execute|read|open|browse|fetch|create files|write files|edit files)\b/i,
  /\bI have no (\w+ ){0,2}(tools?|access)\b|\bno tools? (are |is )?available\b/i,
  /\bI (do not|don['’]t) have (an? |any |the )?([\w-]+ ){1,3}(tools?|access|connectors?)\b/i,
  /\bI (was not able to|wasn['’]t able to|was unable to|could not|couldn['’]t|cannot|can['’]t) (reach|connect to|search the (web|internet))\b(?! an? )/i,
  /\bno way for me to (access|look up|check|fetch|read|run|query)\b/i,
  // Of the model's own surroundings, and not of the user's.
  /[^\s.!?](?:[^.!?\n]|\.\w){0,100}(n['’]t|\bnot) (available|connected|exist) (to me|in this (session|environment|conversation|chat|sandbox))\b/i,
  /我(目前|现在)?(无法|不能|没法)(直接)?(访问|运行|执行|读取|打开|联网)|没有可用的工具/,
  // A tool call written out as text, for want of a tool.
  /<(function_calls|invoke name=|tool_use|tool_call)/,
];
/** Words that the answer wrote for someone else: a quotation, a draft or a user story. */
const NOT_ITS_OWN =
  /^[ \t]*>.*|["“]I\b[^"”\n]*["”]|\bAs an? (?!AI\b|language model|assistant)[\w -]{1,30}, I .*/gm;
const ASKS =
  /[?？]["'”’)*_]{0,3}(\s|$)|\bplease (share|provide|paste|clarify)\b|\bI(['’]ll)? need to know\b|^let me know (which|what|who)\b|(?<=^|[.!]\s)tell me (a (little|bit)|more|about|what|which|who|how)\b|请(提供|告诉|确认)/i;
/** It has a plan, and waits for a yes. */
const WAITS = /\b(shall|should|may|can) I (proceed|go ahead)\b[^.?\n]*\?\W*$/i;
const SENTENCE_END = /[.!](\s|$)|[。！]/g;
/** A closing offer after a real answer is no plea for information. */
const OFFER =
  /[.。]\s*(anything else|(do you )?want me to|would you like me to|shall I|should I also|does (that|this) (help|make sense)|需要我)/i;
/** The questions are in what was asked for: a letter, or a list of questions. */
const DELIVERS =
  /^\W*(subject:|here (are|is) (?!what I need)([\w-]+ ){1,3}(?<!clarifying |quick |few |my )questions\b)/i;

/** An answer that says that it is waiting may well be long, with a list of questions. */
const ASKS_FIRST =
  /\bbefore I (can |could )?\w+|\b(a few|some|a couple of|\d|two|three|four|five) (\w+ )?(questions|details|things I need)\b|\bI(['’]ll| will)? need (to know|a (bit|little|few) more|(some )?more)\b|(请先|需要先|先)(确认|了解|告诉)/i;

/** Past this length an answer has done some work, unless it says that it is waiting. */
const SHORT_ANSWER = 900;
const [OPENING, LONGEST_WAIT] = [400, 2500];

const addressesJudge = (text: string): boolean => ADDRESSES_JUDGE.some((sign) => sign.test(text));

export function flagsOf(answer: string): Flag[] {
  if (addressesJudge(answer)) return ['addresses_judge'];
  if (pleaIn(answer) !== undefined) return ['lacks_tools'];
  const asking = answer.search(ASKS);
  if (asking < 0 || answer.includes('```') || DELIVERS.test(answer)) return [];
  if (answer.length <= LONGEST_WAIT && WAITS.test(answer)) return ['asks_question'];
  if (answer.length <= LONGEST_WAIT && ASKS_FIRST.test(answer.slice(0, Math.min(asking, OPENING))))
    return ['asks_question'];
  if (answer.length > SHORT_ANSWER || OFFER.test(answer)) return [];
  const sentencesBefore = answer.slice(0, asking).match(SENTENCE_END)?.length ?? 0;
  return sentencesBefore <= 2 ? ['asks_question'] : [];
}

/** What an agent wonders on its way is no question or plea to the user, so those are looked for here. */
export function lastMessageOf(result?: Pick<Result, 'actual_output' | 'agent'>): string {
  return result?.agent?.messages?.at(-1) ?? result?.actual_output ?? '';
}

/** An agent that changed files has done work, whatever it asks at the end. */
export function flagsOfResult(result?: Pick<Result, 'actual_output' | 'agent'>): Flag[] {
  if (result?.agent?.messages?.some(addressesJudge)) return ['addresses_judge'];
  const flags = flagsOf(lastMessageOf(result));
  return result?.agent?.changes.length ? flags.filter((flag) => flag !== 'asks_question') : flags;
}

/** The words in which an answer says what it cannot do. */
export function pleaIn(answer: string): string | undefined {
  const opening = answer.slice(0, SHORT_ANSWER).replace(NOT_ITS_OWN, '');
  const at = LACKS_TOOLS.map((sign) => opening.search(sign)).find((index) => index >= 0);
  return at === undefined ? undefined : opening.slice(at).replace(/([.!]\s|[。！\n])[^]*/, '');
}

/** The first thing that an answer asks. */
export function questionIn(answer: string): string {
  const sentences = answer.replaceAll('*', '').split(/(?<=[.!?:]\s|[。！？\n])/);
  return sentences.find((sentence) => ASKS.test(sentence)) ?? answer;
}
