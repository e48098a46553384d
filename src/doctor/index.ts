export { examine, failuresFirst, PROBES, reportOf } from './doctor';
export { type DoctorFinding, isOfSetUp, type Repair } from './finding';
export { mend } from './repairs';
