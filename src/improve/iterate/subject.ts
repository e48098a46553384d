import { fieldText, parseSkill, withFields } from '../../formats/skill';
import type { SearchParams } from '../../workspace/projects/iteration-log';
import { inPlaceOf } from '../drafts/recompose';

/** The part of a skill that a search edits. */
interface Subject {
  textOf: (content: string) => string;
  withText: (content: string, text: string) => string;
}

export const SUBJECTS: Record<SearchParams['subject'], Subject> = {
  body: {
    textOf: (content) => parseSkill(content).value.body.replace(/\r\n?/g, '\n').trim(),
    withText: inPlaceOf,
  },
  description: {
    textOf: (content) => fieldText(parseSkill(content).value.fields, 'description') ?? '',
    withText: (content, description) => withFields(content, { description }),
  },
};

/** The whole skill that a candidate's text makes. The start's own text gives it back untouched. */
export function contentOf(
  { params, content }: { params: Pick<SearchParams, 'subject'>; content: string },
  text: string,
): string {
  const { textOf, withText } = SUBJECTS[params.subject];
  return text === textOf(content) ? content : withText(content, text);
}
