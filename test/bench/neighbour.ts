import { join } from 'node:path';
import { createVSIX } from '@vscode/vsce';
import { folder } from '../support/files';

/** Packages an extension that runs this code in the same host as ours, from the window's start. */
export async function packageNeighbour(code) {
  const cwd = folder({
    'package.json': {
      name: 'neighbour',
      publisher: 'bench',
      version: '1.0.0',
      engines: { vscode: '^1.99.0' },
      main: 'main.js',
      activationEvents: ['*'],
      files: ['main.js'],
    },
    'main.js': code,
  });
  const vsix = join(folder(), 'neighbour.vsix');
  const leave = { allowMissingRepository: true, allowStarActivation: true, skipLicense: true };
  await createVSIX({ cwd, packagePath: vsix, dependencies: false, ...leave });
  return vsix;
}
