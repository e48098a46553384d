import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { Script } from 'node:vm';
import { builtFile } from './dist';

type Bundle = (require: NodeJS.Require, module: object, exports: object, filename: string) => void;

/**
 * Like `require` for one of our bundles, but it keeps what V8 compiled, which Node 20 cannot.
 * That is kept beside the bundles, so whoever could change it could change the code anyway.
 */
export function loadBundle(name: string): unknown {
  const filename = builtFile(`${name}.js`);
  const source = readFileSync(filename, 'utf8');
  // V8 itself checks only the length of the source.
  const key = createHash('sha256')
    .update(source)
    .update(process.versions.v8 + process.arch)
    .digest('hex');
  const kept = builtFile('compiled', key.slice(0, 32));
  const cachedData = existsSync(kept) ? readFileSync(kept) : undefined;
  const script = new Script(`(function (require, module, exports, __filename) {${source}\n})`, {
    filename,
    cachedData,
  });
  const module = { exports: {} };
  (script.runInThisContext() as Bundle)(createRequire(filename), module, module.exports, filename);
  if (!cachedData || script.cachedDataRejected) keep(kept, script);
  return module.exports;
}

function keep(path: string, script: Script): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.${process.pid}`, script.createCachedData(), { mode: 0o644 });
    renameSync(`${path}.${process.pid}`, path);
  } catch {
    // An installation that is read-only only starts more slowly.
  }
}
