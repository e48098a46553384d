import { readdirSync, readFileSync } from 'node:fs';

/** Linux only. Empty once the process has gone. */
function procFile(pid, name) {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

/** The fields of `stat` from the third, the state, onwards. */
const statOf = (pid) => procFile(pid, 'stat').split(') ').at(-1).split(' ');

export const isRunning = (pid) => !['', 'Z'].includes(statOf(pid)[0]);

/** The running processes below `root`. */
export function descendantsOf(root) {
  const all = readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .map((name) => ({ pid: Number(name), parent: Number(statOf(name)[1]) }));
  const below = (pid) =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child.pid, ...below(child.pid)]);
  return below(root).filter(isRunning);
}

/** The CLI's processes below `root`. */
export const workersOf = (root) =>
  descendantsOf(root).filter((pid) => procFile(pid, 'cmdline').includes('--input-format'));

/** Memory in MB, with each shared page divided among the processes that map it. */
export const pssOf = (pid) =>
  Number(/^Pss: +(\d+)/m.exec(procFile(pid, 'smaps_rollup'))?.[1] ?? 0) / 1024;

/** The most memory that a process has held so far, in MB. */
export const peakRssOf = (pid) =>
  Number(/^VmHWM:\s+(\d+)/m.exec(procFile(pid, 'status'))?.[1] ?? 0) / 1024;

/** The CPU seconds of all the children that this process has waited for, and of theirs. */
export function childCpuSeconds() {
  const fields = statOf('self');
  return (Number(fields[13]) + Number(fields[14])) / 100;
}
