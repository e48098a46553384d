export { addToCase } from './baselines/add-case';
export { appliedRubric, type AppliedRubric, appliedToStored } from './baselines/applied-rubric';
export { AmbiguousColumnError, BASELINES, faultyChecks } from './baselines/baselines';
export { editCases, editUnfinished, indexOfCase, readUnfinished } from './baselines/cases';
export { readForEditing, saveEdited } from './baselines/editing';
export { exportCases, noteExport } from './baselines/export';
export { markChanged, takeInFile } from './baselines/file-changes';
export {
  changeScoring,
  checkChangeable,
  ownRubrics,
  resolveRubric,
  scoringChange,
} from './baselines/rubrics';
export {
  byGroup,
  catalogue,
  findEntry,
  isOwnSkill,
  isOwnWork,
  type KindName,
  type LibraryEntry,
  type LibraryFilter,
  matches,
  valuesOf,
} from './catalogue';
export { foldersAbove } from './discovery/discover';
export { planRubricDraft } from './generation/draft-rubric';
export { acceptDraft, caseCount, DEFAULT_COUNT, type GenerateRequest } from './generation/generate';
export { QUERY_BATCH } from './generation/trigger-writer';
export { keepStates, unkept } from './history/keep-states';
export { linkFile, settleMoves, unlinkFile } from './history/moves';
export { historyOf, savesIn } from './history/saved-states';
export { entryOfSkill, type ImportedItems, importPaths, importSources } from './import';
export { isInstructions } from './instructions';
export { libraryKindOf } from './kinds';
export { claudeHomeOf, type Library, libraryOf } from './library';
export { sourcePathOf } from './links';
export { lintSkillText } from './lint';
export {
  deleteStored,
  deletionWarning,
  type Details,
  DETAILS,
  editDetails,
  editText,
  overruleNeeds,
  revise,
  setArchived,
} from './manage';
export {
  currentSource,
  readKnownPath,
  resolveSource,
  splitReference,
  storedSource,
} from './resolve';
export { asText, changesBetween, planRestore } from './restore';
export { type Hit, readPages, search } from './search';
export { isSkillFile } from './skill-files';
export { peekSkill, skillFileOf, SKILLS } from './skills';
export { MB, NO_COLUMN, parseBytes, readIfText, type ReadOptions, type Source } from './source';
export { record, storeSource } from './store-source';
export { planTagSuggestions, withoutSuggestions } from './tags/suggest-tags';
export { changeTags, sameTag, type TagChange } from './tags/tags';
export { type FileChange, type FileWrite, writeInWords } from './user-files';
