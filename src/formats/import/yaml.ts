import type { Document } from 'yaml';
import { parseAllDocuments, visit } from '../../base/lazy/yaml';
import { oneLine } from '../../base/text';
import { Refusal } from './notes';

/** The parser needs some fifty times a file's size in memory. */
const MAX_MB = 20;
const MAX_ALIASES = 10_000;
/** A no-break space after a key, as in YAML copied from a web page. */
const PASTED_SPACE = /^([ -]*\w+:)\u00a0/gm;

/** A YAML file's value. Several documents in one file make a list. */
export function readYaml(text: string): unknown {
  if (text.length > MAX_MB * 2 ** 20) {
    throw new Refusal(`it is over the limit of ${MAX_MB} MB for YAML; save it as JSON or CSV`);
  }
  try {
    // Checking for repeated keys takes quadratic time, so valueOf does it.
    const options = { logLevel: 'error', merge: true, uniqueKeys: false } as const;
    const plain = text.replace(/\r\n?/g, '\n').replace(PASTED_SPACE, '$1 ');
    const values = parseAllDocuments(plain, options)
      .map(valueOf)
      .filter((value) => value !== null);
    return values.length > 1 ? values.flat() : values[0];
  } catch (thrown) {
    if (thrown instanceof Refusal) throw thrown;
    if (thrown instanceof RangeError) throw new Refusal('it is nested too deeply');
    const reason = thrown instanceof Error ? thrown.message : '';
    throw reason.includes('Excessive alias') ? tooManyAliases() : invalid(reason);
  }
}

function valueOf(document: Document): unknown {
  const [first] = document.errors;
  if (first?.code === 'RESOURCE_EXHAUSTION') throw new Refusal('it is nested too deeply');
  if (first) throw invalid(first.message);
  let aliases = 0;
  visit(document, {
    Alias() {
      if (++aliases > MAX_ALIASES) throw tooManyAliases();
    },
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const name of items.map(({ key }) => String(key))) {
        if (seen.has(name)) throw invalid(`the key "${name}" is repeated`);
        if (!name.includes('<<')) seen.add(name);
      }
    },
    Scalar(_, node) {
      // `007` and `1.10` are meant as they are written.
      if (typeof node.value === 'number' && String(node.value) !== node.source) {
        node.value = node.source;
      }
    },
  });
  return document.toJS({ maxAliasCount: MAX_ALIASES });
}

function tooManyAliases(): Refusal {
  return new Refusal(`its aliases expand over ${MAX_ALIASES.toLocaleString('en')} times`);
}

function invalid(reason: string): Refusal {
  return new Refusal(`it is not valid YAML (${oneLine(reason.replace(/:?\n[^]*/, ''), 120)})`);
}
