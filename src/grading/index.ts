export { describeRubrics } from './choose-rubric';
export { RUBRICS } from './rubrics';
export { judgeSamples } from './samples';
