/** Runs in the page: words that are broken in two, printed over something, or out of sight to the side. */
export function illegibleIn(body) {
  const page = body.ownerDocument;
  const root = page.querySelector('dialog[open]') ?? body;
  const [problems, words] = [[], []];
  // What is clipped, or sticks to the top, lies over other things by design.
  const inSight = {
    holds(element, box) {
      if (!box || element.closest('.sheet-title, thead')) return false;
      for (let one = element; one !== root; one = one.parentElement) {
        if (globalThis.getComputedStyle(one).overflowX === 'visible') continue;
        const { left, top, right, bottom } = one.getBoundingClientRect();
        if (box.left < left || box.right > right || box.top < top || box.bottom > bottom)
          return false;
      }
      return true;
    },
  };
  const walker = page.createTreeWalker(root, globalThis.NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = node.parentElement;
    if (!parent.checkVisibility() || parent.closest('.unseen, select, svg')) continue;
    // Anything longer, such as a hash or a path, has to break somewhere.
    for (const { 0: word, index } of node.data.matchAll(/(?<![\w/.\\])[a-z]{2,14}(?![\w/\\])/gi)) {
      const range = page.createRange();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      const [box, rest] = [...range.getClientRects()].filter(({ width }) => width > 0);
      if (rest && rest.top > box.top + 2 && !parent.closest('pre, code'))
        problems.push(`broken: ${word}`);
      if (inSight.holds(parent, box)) words.push({ word, box });
    }
  }
  const controls = [...root.querySelectorAll('button, input, select, textarea')]
    .filter((one) => one.tagName !== 'BUTTON' || one.textContent.trim() === '')
    .filter((one) => one.checkVisibility() && inSight.holds(one, one.getBoundingClientRect()))
    .map((one) => ({ word: one.ariaLabel ?? one.tagName, box: one.getBoundingClientRect() }));
  for (const [index, { word, box }] of words.entries())
    for (const other of [...words.slice(index + 1), ...controls]) {
      const wide = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
      const tall = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
      if (wide > 2 && tall > 6) problems.push(`overprinted: ${word} and ${other.word}`);
    }
  for (const block of root.querySelectorAll('pre, .case-form, .rubric-view'))
    if (block.scrollWidth > block.clientWidth + 1)
      problems.push(`cut off: ${block.textContent.slice(0, 40)}`);
  return problems;
}
