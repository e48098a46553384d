/** Runs in the page: words that are broken in two, printed over each other, or out of sight to the side. */
export function illegibleIn(body) {
  const page = body.ownerDocument;
  const root = page.querySelector('dialog[open]') ?? body;
  const [problems, boxes] = [[], []];
  const walker = page.createTreeWalker(root, globalThis.NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = node.parentElement;
    if (!parent.checkVisibility() || parent.closest('.unseen, select, svg, thead')) continue;
    let [left, top, right, bottom] = [-Infinity, -Infinity, Infinity, Infinity];
    for (let one = parent; one !== root; one = one.parentElement) {
      if (globalThis.getComputedStyle(one).overflowX === 'visible') continue;
      const edge = one.getBoundingClientRect();
      [left, top] = [Math.max(left, edge.left), Math.max(top, edge.top)];
      [right, bottom] = [Math.min(right, edge.right), Math.min(bottom, edge.bottom)];
    }
    // Anything longer, such as a hash or a path, has to break somewhere.
    for (const word of node.data.matchAll(/(?<![\w/.\\])[a-z]{2,14}(?![\w/\\])/gi)) {
      const range = page.createRange();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      const [box, rest] = [...range.getClientRects()].filter(({ width }) => width > 0);
      if (rest && rest.top > box.top + 2 && !parent.closest('pre, code'))
        problems.push(`broken: ${word[0]}`);
      if (!box || box.left < left || box.right > right || box.top < top || box.bottom > bottom)
        continue;
      const isFixed = parent.closest('.sheet-title') !== null;
      if (!isFixed) boxes.push({ word: word[0], box });
    }
  }
  const controls = [...root.querySelectorAll('button, input, select, textarea')]
    .filter((one) => one.checkVisibility() && !one.closest('.sheet-title, thead'))
    .filter((one) => one.tagName !== 'BUTTON' || one.textContent.trim() === '')
    .map((one) => ({ word: one.ariaLabel ?? one.tagName, box: one.getBoundingClientRect() }));
  for (const [index, { word, box }] of boxes.entries())
    for (const other of [...boxes.slice(index + 1), ...controls]) {
      const wide = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
      const tall = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
      if (wide > 2 && tall > 6) problems.push(`overprinted: ${word} and ${other.word}`);
    }
  for (const block of root.querySelectorAll('pre, .case-form, .rubric-view'))
    if (block.scrollWidth > block.clientWidth + 1)
      problems.push(`cut off: ${block.textContent.slice(0, 40)}`);
  return problems;
}
