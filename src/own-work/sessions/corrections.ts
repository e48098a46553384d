/** Transcripts do not mark a correction, so this goes by how people word one. It only sorts the list that the user picks from. */
const OPENS_AS_CORRECTION =
  /^(no(pe)?\b(?! (problem|worries|need|thanks))|not\b(?! bad)|wrong|stop\b|wait[,.!]|actually\b|but\b|(please )?(don['’]?t|do not)\b|undo\b|revert\b|why (did|are|is|would)\b|i (said|meant|asked|told)\b|不对|不是|不要|错了|别|我说|应该)/i;
const CORRECTS =
  /\b(you (forgot|missed|didn['’]?t|did not|broke|ignored|should(n['’]?t| not)? have)|(that|this|it)(['’]s| is) (not (right|what|correct)|wrong|incorrect)|(it|that|this) should(n['’]?t| not)? (be|have)|still (fails|broken|wrong|does(n['’]?t| not))|too (long|short|verbose))\b|你(忘了|漏了|没有)/i;

export function readsAsCorrection(text: string): boolean {
  return OPENS_AS_CORRECTION.test(text) || CORRECTS.test(text.slice(0, 400));
}
