import type { VNode } from 'preact';

const FENCED = /^(`{3,})[^`\n]*\n([^]*?)^\1[ \t]*$/gm;

/** Plain text that wraps, with fenced code set apart. It is never markup. */
export function Prose({ text }: { text: string }): VNode {
  // Splitting gives the text, a fence, its code, the text after it, and so on.
  const parts = text.split(FENCED).map((part, index) => {
    if (index % 3 === 2) return <pre key={index}>{part}</pre>;
    return (
      index % 3 === 0 &&
      part.trim() !== '' && <p key={index}>{part.replace(/^\n+/, '').trimEnd()}</p>
    );
  });
  return (
    <div class="prose" tabIndex={0}>
      {parts}
    </div>
  );
}

/** A text under its title; nothing when there is no text. */
export function Passage({ title, text }: { title: string; text: string }): VNode | null {
  if (!text) return null;
  return (
    <section aria-label={title}>
      <h3>{title}</h3>
      <Prose text={text} />
    </section>
  );
}
