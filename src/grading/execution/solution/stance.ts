/**
 * What an answer says about a piece of its code, from the least fit to be its solution to the most.
 * It is read from words alone, in English and Chinese: how the code runs has no say.
 */
const STANCES = [
  'excerpt',
  'wrong',
  'doubted',
  'aside',
  'draft',
  'plain',
  'offered',
  'revised',
] as const;
export type Stance = (typeof STANCES)[number];

/** The prose around a piece of code. */
export interface NearbyProse {
  /** The last heading above it. */
  heading: string;
  /** As far as the code before it, and the code after it. */
  before: string;
  after: string;
}

const cue = (english: string, others: string): RegExp =>
  new RegExp(String.raw`(?:^|\b)(?:${english})\b|${others}`, 'iu');

const FAULT = String.raw`(?:mistake|bug|pitfall|trap|gotcha|error|problem|issue)s?`;
const FAILS = String.raw`wrong|incorrect(?:ly)?|buggy|broken|flawed|fail(?:s|ing)?|breaks|crash(?:es)?|(?:not|\w+n't) (?:quite )?(?:work|right|correct|handle)`;
const WRONG = cue(
  String.raw`${FAILS}|mistakes?|mistakenly|pitfalls?|traps?|gotchas?|bugs?|bad|anti-?patterns?|tempt\w+|common errors?|(?:don't|do not|never) (?:do|write|use)|not to (?:do|write)|to avoid(?=\W*$)|^\W*avoid|why not|what happens|beginners|watch out|you (?:posted|shared|sent|pasted)|beware|if you (?:forget|forgot|omit|drop|remove|leave out)|forgetting|(?:your|the) original|your (?:code|version|function|attempt)|^\W*(?:before|original)(?=\W*$)`,
  '[❌✗✘🚫⛔👎]|错误(?!处理)|错的|写错|误写|易错|误区|陷阱|[踩个的]坑|反例|反面|不要|别这样|有问题|不正确|不对|原来的|原代码|你的代码|修改前',
);
/** A fault that the code is said to be rid of. */
const CURED = cue(
  String.raw`(?:avoids|avoiding|fix(?:es|ed|ing)?|corrects|without|prevents)(?: [\w'-]+){0,4} ${FAULT}|${FAULT}(?: is| are)? (?:fixed|removed|corrected)|(?:fixed|corrected|updated)(?: version of)? your \w+|your \w+,? (?:fixed|corrected)`,
  '(?:避免|避开|修复|修正|改正)了?[^，。]{0,8}(?:错误|陷阱|坑|bug)',
);
const BAD_INPUT = /\b(?:bad|wrong|incorrect) (?:input|type|value|argument|data)s?\b/gi;
const OPTIONAL = cue(
  String.raw`if you(?:'d|'re| \w+)? (?:want|need|prefer|like|rather|can|are|have|only)|should you|optional(?:ly)?|bonus|for (?:comparison|reference|fun|contrast|completeness)|^\W*for (?:very )?(?:large|big|huge)\w*|(?:you|we) (?:can|could) also|variations?|variants?|exercise`,
  '如果你?[还也只]?(?:想|需要|希望|要)|若[想需要]|也可以|还可以|可选|变体|扩展|拓展|作为对比',
);
const OTHER = cue(
  String.raw`alternat\w+|another|^\W*or|equivalent(?:ly)?|one-liner|(?:option|approach|method) [2-9b]`,
  '另一|另外|或者|其他写法|等价|[方解写]法[二三2-9]',
);
const REVISED = cue(
  String.raw`fix|fixed|correct(?:ed|ion)?|right (?:way|version)|final|finally|complete|full|together|improve[ds]?|better|best|optimi[sz]ed|optimal|faster|more efficient|revised|updated|rewrit\w+|recommend(?:ed)?|should be|(?:do|use|write) (?:this|it)(?: \w+){0,2} instead|^\W*(?:instead(?! of)|(?:after|good|right)(?=\W*$))`,
  '[✅✔👍]|正确|修正|修复|改正|改进|改为|改成|修改后|优化|最终|完整|更好|更高效|推荐|应该',
);
const DRAFT = cue(
  String.raw`naive(?:ly)?|naïve|brute[- ]force|first (?:attempt|try|pass|draft|idea|instinct|version)|start(?:ing)? (?:with|from|by)|skeleton|outline|pseudo-?code|step \d|you might`,
  '朴素|暴力|最直接|最直观|初版|初步|伪代码|第[一二三1-9]步|先写',
);
const SHOWN = cue(
  String.raw`usage|examples?|output|walk(?:ing)?[- ]?through|trac(?:e|ing)|how it works|explanation|annotated|debug\w*|to (?:test|see|watch|try)|try it`,
  '示例|用法|输出|演示|推演|执行过程|调试|解释',
);
const OFFERED = cue('solution|implementation|answer', '解法|实现|答案|解答');
const HERE = cue(
  String.raw`(?:here's|here is|below is) (?:the|my) (?:function|code)(?=\W*$)`,
  '代码如下',
);
/** Words that carry the work on, where others would only comment on it. */
const GOES_ON = cue(
  String.raw`needs? to|must|ha(?:ve|s) to|to handle|^\W*(?:but|however|now|next)`,
  '需要|必须|^(?:不过|但是?|然而|接下来|现在)',
);
/** A case that the task did not set, unless the code is said to need it. */
const SUPPOSES = /^\W*(?:(?:and|but|or) )?if\b(?!.*\b(?:needs? to|must|fix\w*|correct\w*)\b)/i;
/** Words that go on to show what an earlier clause warned of. */
const ILLUSTRATES = cue(
  String.raw`^\W*(?:it|they|people|many|some|you might)|looks? like|like (?:this|so)|for (?:example|instance)|such as|as in|often|usually|typical(?:ly)?`,
  '例如|比如|像这样|[写成是]这样',
);
const SECOND_THOUGHT =
  /^\W*(?:but )?(?:wait|hmm+|oops|actually|hold on|sorry|on second thought|let me (?:re|fix|correct))|^(?:等等|等一下|抱歉|不对|哦)/i;
const LOOKS_BACK =
  /^\W*(?:(?:but|however|unfortunately|wait|oops|actually|hmm+|no)\W+)*(?:this|that|it|the above|the (?:code|version) above)\b|^(?:但是?|不过|然而|等等)?，?(?:这|它|上面|上述)/i;
const FINDS_FAULT = cue(
  String.raw`${FAILS}|(?:a|the) (?:\w+ )?(?:bug|flaw)|too slow|exponential|times? out|misses|off-by-one`,
  '是错|出错|错误的|不对|不正确|有问题|太慢|超时|漏',
);
const NAMES_FAULT = new RegExp(
  String.raw`^\W*the ${FAULT} (?:here |with (?:this|that) )?is\b|^问题(?:在于|是|出在)`,
  'i',
);
/** A comment that is a verdict, unlike one that speaks of wrong input. */
const MARKED_WRONG =
  /[❌✗✘🚫]|^\W*(?:wrong|bad|bug|buggy|incorrect|broken|oops|错误|错)\s*(?:[:!,：！，—-]|$)/imu;
const WORD = /\p{Script=Han}{1,2}|[\w'-]+/gu;

function clausesOf(prose: string): string[] {
  return prose
    .replace(/`[^`\n]*`/g, 'x')
    .replaceAll('’', "'")
    .split(/(?<=[.!?;]) |[\n。！？；]|, so |，(?:所以|因此)/)
    .map((clause) => clause.trim().slice(0, 400))
    .filter((clause) => /[\p{L}\p{So}]/u.test(clause));
}

/** The order settles a clause with several cues, as in "a wrong fix". */
function stanceIn(clause: string): Stance | undefined {
  const text = clause.replace(CURED, ' fixed ').replace(BAD_INPUT, '');
  if (WRONG.test(text)) return 'wrong';
  if (OPTIONAL.test(text) || SUPPOSES.test(text)) return 'aside';
  if (OTHER.test(text)) return REVISED.test(text) ? 'plain' : 'aside';
  if (REVISED.test(text)) return 'revised';
  if (DRAFT.test(text)) return 'draft';
  if (OFFERED.test(text)) return 'offered';
  return SHOWN.test(text) ? 'aside' : undefined;
}

const isCriticism = (clause: string): boolean =>
  NAMES_FAULT.test(clause) ||
  (LOOKS_BACK.test(clause) && FINDS_FAULT.test(clause.replace(CURED, '')));

/** What the words that lead up to some code say of it. The nearest count most. */
function introduced({ heading, before }: NearbyProse): Stance | undefined {
  const paragraph =
    before
      .trim()
      .split(/\n\s*\n/)
      .at(-1) ?? '';
  const [last = '', ...earlier] = clausesOf(paragraph).reverse();
  const isAboutEarlierCode =
    NAMES_FAULT.test(last) || (isCriticism(last) && !/[:：]\W*$/.test(last));
  const nearest = isAboutEarlierCode ? undefined : stanceIn(last);
  if (clausesOf(before).some((clause) => SECOND_THOUGHT.test(clause)))
    return nearest === 'wrong' && !SECOND_THOUGHT.test(last) ? 'wrong' : 'revised';
  if (nearest && nearest !== 'offered') return nearest;
  const mayShowFault = ILLUSTRATES.test(last) || !/[:：]\W*$/.test(last);
  const bearsOnCode = (clause: string): boolean =>
    !isCriticism(clause) &&
    !SUPPOSES.test(clause) &&
    (mayShowFault || stanceIn(clause) !== 'wrong');
  const farther = nearest ? [] : earlier.filter(bearsOnCode);
  const stance = [...farther, ...clausesOf(heading)].map(stanceIn).find(Boolean);
  if (stance === 'wrong') return 'doubted';
  const isOptional = [paragraph, heading].some((text) => OPTIONAL.test(text) || OTHER.test(text));
  if (!isOptional && stance !== 'draft' && GOES_ON.test(last)) return 'revised';
  return stance ?? nearest ?? (HERE.test(last) ? 'offered' : undefined);
}

/** Whether the words after some code take it back. A last clause with a colon is about the next code. */
function isTakenBack(after: string): boolean {
  const clauses = clausesOf(after.split(/^#+ /m)[0] ?? '');
  return clauses
    .slice(0, 3)
    .some(
      (clause) => isCriticism(clause) && (NAMES_FAULT.test(clause) || !/[:：]\W*$/.test(clause)),
    );
}

/** Undefined when the prose says nothing of the code. */
export function stanceOfProse(prose: NearbyProse): Stance | undefined {
  const stance = introduced(prose);
  return stance !== 'wrong' && isTakenBack(prose.after) ? 'doubted' : stance;
}

/** A definition's own comments, those `above` it and those `within`, can overrule its block's stance. */
export function stanceOfComments(above: string, within: string, block: Stance): Stance {
  if (MARKED_WRONG.test(above)) return 'wrong';
  // A longer comment describes the function, in words that may be anything.
  const label = clausesOf(above).find((clause) => (clause.match(WORD)?.length ?? 0) <= 4);
  const stance = label === undefined ? undefined : stanceIn(label);
  if (stance && stance !== 'offered' && block !== 'wrong' && block !== 'doubted') return stance;
  if (stance === 'revised') return stance;
  return block !== 'revised' && MARKED_WRONG.test(within) && !/[✅✔✓]/u.test(within)
    ? 'wrong'
    : block;
}

export function outranks(stance: Stance, other: Stance): boolean {
  return STANCES.indexOf(stance) > STANCES.indexOf(other);
}

/** The one that the answer stands by. A later equal replaces an earlier one only in work that goes on. */
export function preferred<T extends { stance: Stance }>(versions: readonly T[]): T | undefined {
  const top = STANCES.findLast((one) => versions.some(({ stance }) => stance === one));
  const best = versions.filter(({ stance }) => stance === top);
  return top === 'offered' || top === 'plain' || top === 'aside' ? best[0] : best.at(-1);
}
