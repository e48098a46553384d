export const ALL_PROJECTS = [
  '--all',
  'read the sessions of all projects, not only of this folder',
] as const;

const CLEAR_LINE = '\r\u001b[K';

/** Shows how far a reading of transcripts has come, on one line that is gone afterwards. */
export async function whileReading<T>(
  read: (onProgress: (message: string) => void) => Promise<T>,
): Promise<T> {
  const draw = (text: string): void => {
    if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE + text);
  };
  return read((message) => draw(`Reading ${message}`)).finally(() => draw(''));
}
