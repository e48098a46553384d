export { parse } from 'acorn';
export { fullAncestor } from 'acorn-walk';
