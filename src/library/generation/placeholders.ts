import { hashOf } from '../../base/hash';
import type { BaselineBody } from '../../workspace/asset-kinds';
import { BASELINES } from '../baselines/baselines';
import type { Source } from '../source';
import { NO_SETTING, sampleSurroundings } from './generate-surroundings';

/** Cases of the size and with the checks that generated ones usually have, for a quote that comes before them. */
export function placeholderCases(count: number, setting = NO_SETTING): Source<BaselineBody> {
  const around = sampleSurroundings(setting);
  const cases = Array.from({ length: count }, (_, index) => ({
    ...around,
    input: hashOf(index).repeat(8),
    assertions: ['An outcome', 'Another outcome', 'A convention'],
  }));
  return BASELINES.readText(JSON.stringify({ cases }), 'cases to be written');
}
