import assert from 'node:assert/strict';
import { agentTerms } from '../../../src/workspace/projects/agent-run';
import { SCENARIOS, scenarioSettings, settingsLayer } from '../../../src/workspace/settings';
import { factLabel, factValue } from '../../../webview-ui/dashboard/fact-words';

describe("the Environment tab's facts", () => {
  it('name every setting that a project can store in words', () => {
    const keysOf = ({ shape }, prefix = '') => Object.keys(shape).map((key) => prefix + key);
    const keys = [
      ...['fresh', 'race', 'skip_exec'],
      ...keysOf(settingsLayer).filter((key) => key !== 'scenarios'),
      ...keysOf(agentTerms, 'agent.'),
      ...SCENARIOS.flatMap((one) => keysOf(scenarioSettings, `scenarios.${one}.`)),
    ];
    const labels = keys.map(factLabel);
    for (const label of labels) assert.match(label, /^[A-Z][^_.]*$/);
    assert.equal(new Set(labels).size, keys.length);
  });

  it('say yes or no, and leave other facts as they are', () => {
    assert.deepEqual(
      [factValue('fresh', 'true'), factValue('agent.bash', 'false'), factValue('Repeats', '2')],
      ['Yes', 'No', '2'],
    );
    assert.equal(factLabel('Skill fresh'), 'Skill fresh');
  });
});
