import { chardet, iconv } from '../base/lazy/encodings';
import { error, type Parsed, warning } from './parsed';

const ENCODINGS = ['utf-8', 'utf-16', 'utf-16-le', 'utf-16-be', 'gb18030', 'windows-1252'];
/** Much English outweighs one Chinese line, and "BMI" starts like a bitmap. Pairs keep UTF-16 in step. */
const PLAIN_RUNS = /^[\t-~]{2,}|(?<=[\t-~])(?:[\t-~]{2})+(?=[\t-~])/g;

/** The text in a file saved as UTF-8, UTF-16, GB18030 or Windows-1252. */
export function decodeText(bytes: Buffer): Parsed<string> {
  const sample = Buffer.from(bytes.toString('latin1').replace(PLAIN_RUNS, ''), 'latin1');
  const { encoding } = chardet.detect(sample, { includeEncodings: ENCODINGS });
  // It names none for a text with many control characters.
  const value = iconv.decode(bytes, encoding ?? 'utf-8');
  // One stray zero can pass for UTF-16 without a mark, in which all then reads as Chinese.
  const isGarbled = encoding
    ? /[lb]e$/i.test(encoding) && /^[^\t-~]/.test(value)
    : value.includes('\uFFFD');
  if (isGarbled || value.includes('\0'))
    return { value: '', problems: [error('it is not a text file')] };
  const isGuess = encoding && !/^utf/i.test(encoding);
  return {
    value,
    problems: isGuess ? [warning(`it is not UTF-8, and was read as ${encoding}`)] : [],
  };
}
