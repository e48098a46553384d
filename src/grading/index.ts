export { describeRubrics } from './choose-rubric';
export { scriptOf } from './conversation';
export { RUBRICS } from './rubrics';
export { judgeSamples } from './samples';
