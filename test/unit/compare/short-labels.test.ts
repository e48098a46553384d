import assert from 'node:assert/strict';
import { shortLabels } from '../../../webview-ui/base/short-labels';

describe('the labels of small charts', () => {
  it('name only the version when one skill is compared with itself', () => {
    const labels = ['brand-guidelines (v3)', 'brand-guidelines (current)', 'No skill'];
    assert.deepEqual(shortLabels(labels), ['v3', 'current', 'No skill']);
  });

  it('keep the name when a version alone would not say whose it is', () => {
    for (const labels of [
      ['a (v1)', 'a (v2)', 'b (v1)', 'b (v2)'],
      ['a (v1)', 'b'],
    ])
      assert.deepEqual(shortLabels(labels), labels);
  });
});
