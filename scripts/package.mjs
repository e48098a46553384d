// Packs the built extension into dist/skill-assay.vsix.
import { readFileSync, writeFileSync } from 'node:fs';
import { createVSIX } from '@vscode/vsce';
import { baseOf, pageOf } from './marketplace-page.mjs';

const PAGE = 'dist/marketplace-page.md';
const WHERE =
  "\n\nThe files that this page names are in Skill Assay's source. Those in `docs/`, with the pictures, are also in the folder of the installed extension.\n";

const base = baseOf(process.cwd());
writeFileSync(PAGE, pageOf(readFileSync('README.md', 'utf8'), base) + (base ? '' : WHERE));
await createVSIX({
  packagePath: 'dist/skill-assay.vsix',
  readmePath: PAGE,
  dependencies: false,
  allowMissingRepository: true,
});

if (!base)
  console.log(
    "No git remote is on GitHub or GitLab, so the extension's page has no pictures, and names files in place of links.",
  );
else if (base.isPushed) console.log(`The extension's page links to ${base.links}`);
else
  console.log(
    `This commit is not pushed, so the extension's page links to the default branch, which may lack its files: ${base.links}`,
  );
