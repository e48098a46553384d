export { type CaseEdit, CATEGORIES, type Check, CRITERIA, type TestCase } from './case';
export { isOnlyShown, isRun, needsAgent, problemOf } from './checks/read';
export { decodeText } from './decode';
export { EXPORT_FORMATS, type ExportFormat } from './export';
export { type HookEvent, isToolEvent } from './hooks/events';
export { sampleEvent } from './hooks/sample';
export { AUTOMATIC, type Scoring, withPlace } from './import/rubric';
export { isInstructionFile } from './instructions/places';
export { parseJson } from './json';
export { MODES } from './mode';
export { NEED_KINDS, type NeedKind, needsInWords, type QuotedSkill } from './needs/need';
export { wantsOfSkill } from './needs/of-skill';
export { casesForJson, packCases } from './packs';
export type { Span } from './parts/outline';
export type { Lines } from './parts/places';
export {
  type Dimension,
  MAX_DIMENSIONS,
  type OwnRubric,
  type RubricChoice,
  rubricWeight,
} from './rubric';
export { quotedForShell } from './shell';
export { surroundingProblems } from './surroundings/problems';
export { standInCall, standInFor } from './surroundings/stand-ins';
