import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { closeApis, startApi } from '../support/api';
import { folder, ROOT } from '../support/files';
import { HOSTILE, TRAPS } from '../support/fixtures/hostile';
import { launchChromium } from '../support/chromium';
import { assay } from '../support/quick-assay';
import { violationsIn } from './support/usability';
import { illegibleIn } from './support/legibility';

describe('reports in a browser with no network', () => {
  let browser, page, cwd;
  const [requests, errors] = [[], []];
  before(async () => {
    const api = await startApi({ world: HOSTILE.world });
    cwd = folder(HOSTILE.files);
    await assay(api, cwd, 'compare hostile.md -b hostile.json --name traps --yes');
    await assay(api, cwd, 'report traps -o report.html');
    await assay(api, cwd, 'report traps -o report.xml --pass-score 99');
    browser = await launchChromium();
    page = await (await browser.newContext({ offline: true })).newPage();
    page.on('request', (request) => requests.push(request.url()));
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    await page.goto(pathToFileURL(join(cwd, 'report.html')).href);
  });
  after(async () => {
    await browser?.close();
    await closeApis();
  });

  it('shows the ranking and the hashes, in light and dark', async () => {
    assert.equal(await page.locator('.ranking tbody tr').count(), 2);
    assert.match(await page.locator('.facts').innerText(), /[\da-f]{64}/);
    for (const colorScheme of ['dark', 'light']) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: join(ROOT, `.test-output/report-${colorScheme}.png`) });
      assert.deepEqual(await violationsIn(page.locator('body')), []);
    }
  });

  it('keeps its words whole on a phone, and its code in sight', async () => {
    const size = page.viewportSize();
    const problemsIn = async (name) => {
      await page.screenshot({
        path: join(ROOT, `.test-output/report-${name}.png`),
        fullPage: true,
      });
      return page.locator('body').evaluate(illegibleIn);
    };
    await page.setViewportSize({ width: 360, height: 740 });
    assert.deepEqual(await problemsIn('phone'), []);
    assert.equal(await page.locator('html').evaluate(({ scrollWidth }) => scrollWidth), 360);
    await page.locator('.heat-map tbody button').first().click();
    await page.getByRole('dialog').waitFor();
    assert.deepEqual(await problemsIn('phone-case'), []);
    await page.keyboard.press('Escape');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    await page.setViewportSize(size);
  });

  it('opens an answer from the keyboard, as Markdown that loads and runs nothing', async () => {
    await page.locator('.heat-map tbody button').first().focus();
    await page.keyboard.press('ArrowDown');
    await page.keyboard.press('Enter');
    const answer = page.getByRole('dialog').locator('.markdown').first();
    const text = await answer.innerText();
    for (const trap of TRAPS) assert.ok(text.includes(trap), trap);
    assert.equal(await answer.locator('strong').innerText(), 'bold');
    assert.equal(await answer.locator('.hljs-keyword').first().innerText(), 'def');
    assert.equal(await page.locator('main :is(a, img, script)').count(), 0);
    assert.equal(await page.evaluate(() => globalThis.ran), undefined);
    await page.screenshot({ path: join(ROOT, '.test-output/report-case.png') });
    assert.deepEqual([requests.filter((url) => !/^(file|data):/.test(url)), errors], [[], []]);
  });

  it('writes JUnit that an XML parser reads back', async () => {
    const found = await page.evaluate(
      (xml) => {
        const file = new globalThis.DOMParser().parseFromString(xml, 'text/xml');
        return ['parsererror', 'failure', 'system-out'].map((tag) =>
          [...file.querySelectorAll(tag)].map(({ textContent }) => textContent),
        );
      },
      readFileSync(join(cwd, 'report.xml'), 'utf8'),
    );
    assert.deepEqual([found[0], found[1].length], [[], 2]);
    for (const trap of TRAPS) assert.ok(found[2][0].includes(trap), trap);
  });
});
