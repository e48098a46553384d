import type { Span } from '../../formats/parts/outline';
import { locateQuote } from '../../formats/parts/quotes';
import type { Analysis } from '../../workspace/projects/analysis';

/** Long enough to be a passage, and not a term that the whole skill uses. */
const QUOTED = /"([^"]{12,})"|“([^”]{6,})”|「([^」]{6,})」|(?<!\w)'([^']{12,})'(?!\w)/g;

/** The stretches of a text that an analysis blames, in whichever skill it found those words. */
export function weaknessesIn(
  content: string,
  analysis: Pick<Analysis, 'issues'> | undefined,
): (Span & { description: string })[] {
  return (analysis?.issues ?? []).flatMap(({ content: blamed, description, as_written }) => {
    // An earlier release's analysis names its passage only within the description, and a model may too.
    const quotes = blamed
      ? [blamed]
      : [...(as_written ?? description).matchAll(QUOTED)].map(([quoted]) => quoted.slice(1, -1));
    return quotes.flatMap((quote) => {
      const span = locateQuote(content, quote);
      return span ? { ...span, description } : [];
    });
  });
}
