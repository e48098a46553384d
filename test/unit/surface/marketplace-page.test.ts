import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import MarkdownIt from 'markdown-it';
import { addressOf, baseOf, pageOf } from '../../../scripts/marketplace-page.mjs';
import { folder, ROOT, write } from '../../support/files';

const BASE = { links: 'https://site.test/blob/c', images: 'https://site.test/raw/c' };

function repository(files = { 'README.md': 'Hello' }) {
  const cwd = folder(files);
  const git = (line) =>
    execFileSync('git', `-c user.name=A -c user.email=a@site.test ${line}`.split(' '), {
      cwd,
      encoding: 'utf8',
    }).trim();
  for (const line of ['init -q -b main', 'add .', 'commit -q --no-gpg-sign -m One']) git(line);
  return { cwd, git };
}

const targetsIn = (page) =>
  [...new MarkdownIt({ html: true }).render(page).matchAll(/<\w+ [^>]*?(?:href|src)="(.*?)"/g)]
    .map(([, target]) => target)
    .filter((target) => !target.startsWith('#'));

describe("the extension's page", () => {
  it("takes the address from each form of a remote's URL, without its credentials", () => {
    const forms = {
      'https://github.com/ann/assay': [
        'https://github.com/ann/assay',
        'https://www.github.com/ann/assay.git/',
        'https://ann:SECRET@github.com/ann/assay.git',
        'https://ann:SE@CRET@github.com/ann/assay.git?token=SECRET#SECRET',
        'git@github.com:ann/assay.git',
        'GitHub.com:/ann/assay',
        'ssh://git@ssh.github.com:443/ann/assay.git',
        'git://github.com/ann/assay.git',
      ],
      'https://gitlab.com/team/tools/assay.js/-': [
        'https://gitlab-ci-token:SECRET@gitlab.com/team/tools/assay.js.git',
        'git@gitlab.com:team/tools/assay.js.git',
      ],
    };
    for (const [address, remotes] of Object.entries(forms))
      for (const remote of remotes) assert.equal(addressOf(remote), address, remote);
  });

  it('invents no address for a path, or for a host that it does not know', () => {
    for (const remote of [
      '',
      '/srv/github.com/ann/assay',
      'github.com/ann/assay',
      'C:\\code\\assay',
      'file://github.com/ann/assay',
      'git@work:ann/assay.git',
      'https://git.site.test/ann/assay',
      'https://github.com.site.test/ann/assay',
      'https://github.com@site.test/ann/assay',
      'https://github.com/ann',
      'https://github.com/ann:SECRET@site.test/assay',
    ])
      assert.equal(addressOf(remote), undefined, remote);
  });

  it('links to the commit once the remote has it, and until then to the default branch', () => {
    const { cwd, git } = repository();
    git('remote add origin /srv/assay');
    git('update-ref refs/remotes/origin/main HEAD');
    assert.equal(baseOf(cwd), undefined);

    git('remote add public git@github.com:ann/assay.git');
    assert.deepEqual(baseOf(cwd), {
      links: 'https://github.com/ann/assay/blob/HEAD',
      images: 'https://github.com/ann/assay/raw/HEAD',
      isPushed: false,
    });
    git('update-ref refs/remotes/public/main HEAD');
    assert.equal(baseOf(cwd).links, `https://github.com/ann/assay/blob/${git('rev-parse HEAD')}`);

    git('remote add work git@gitlab.com:ann/assay.git');
    git('config branch.main.remote work');
    assert.equal(baseOf(cwd).images, 'https://gitlab.com/ann/assay/-/raw/HEAD');
  });

  it('takes the remote of a repository above only if that tracks the README', () => {
    const { cwd, git } = repository({ 'tools/assay/README.md': 'Hello' });
    git('remote add origin https://github.com/ann/all');
    write(cwd, { 'unpacked/README.md': 'Hello' });
    assert.equal(
      baseOf(join(cwd, 'tools/assay')).links,
      'https://github.com/ann/all/blob/HEAD/tools/assay',
    );
    assert.equal(baseOf(join(cwd, 'unpacked')), undefined);
    assert.equal(baseOf(folder({ 'README.md': 'Hello' })), undefined);
  });

  it('gives files their address, or with none leaves out pictures and names the files', () => {
    for (const [written, linked, plain] of [
      ['![A view](docs/a.png)', `![A view](${BASE.images}/docs/a.png)`, ''],
      [
        '[the `run`\nguide](./docs/b.md#top "B")',
        `[the \`run\`\nguide](${BASE.links}/docs/b.md#top "B")`,
        'the `run`\nguide (`docs/b.md`)',
      ],
      ['[LICENSE](/LICENSE)', `[LICENSE](${BASE.links}/LICENSE)`, 'LICENSE'],
      ['[![A](a.png)](b.md)', `[![A](${BASE.images}/a.png)](${BASE.links}/b.md)`, ''],
    ])
      assert.deepEqual([pageOf(written, BASE), pageOf(written)], [linked, plain]);
    const kept = '[a](https://site.test) [b](#top) `c[0](d)`\n\n```js\n\ne[0](f)\n```\n';
    assert.deepEqual([pageOf(kept, BASE), pageOf(kept)], [kept, kept]);
  });

  it('leaves nothing in our README that would be dead', () => {
    const readme = readFileSync(join(ROOT, 'README.md'), 'utf8');
    const files = targetsIn(readme).filter((target) => !target.startsWith('https://'));
    assert.ok(files.some((file) => file.endsWith('.png')));
    for (const file of files) assert.ok(existsSync(join(ROOT, file.split('#')[0])), file);
    for (const target of [pageOf(readme, BASE), pageOf(readme)].flatMap(targetsIn))
      assert.match(target, /^https:\/\//);
  });

  it('is what the package holds', () => {
    const { cwd, git } = repository({
      'package.json': { name: 'a', publisher: 'b', version: '1.0.0', engines: { vscode: '*' } },
      '.vscodeignore': readFileSync(join(ROOT, '.vscodeignore'), 'utf8'),
      'README.md': '![A view](docs/a.png)See [the guide](docs/b.md).',
      'dist/package.json': {},
      LICENSE: 'MIT',
    });
    const packaged = () => {
      const said = execFileSync(process.execPath, [join(ROOT, 'scripts/package.mjs')], { cwd });
      const files = unzipSync(readFileSync(join(cwd, 'dist/skill-assay.vsix')));
      assert.doesNotMatch(String(Buffer.concat([said, ...Object.values(files)])), /SECRET/);
      return String(Buffer.from(files['extension/readme.md']));
    };
    assert.match(packaged(), /^See the guide \(`docs\/b.md`\)\.\n\nThe files that this page names/);
    git('remote add origin https://ann:SECRET@github.com/ann/assay.git');
    assert.deepEqual(targetsIn(packaged()), [
      'https://github.com/ann/assay/raw/HEAD/docs/a.png',
      'https://github.com/ann/assay/blob/HEAD/docs/b.md',
    ]);
  });
});
