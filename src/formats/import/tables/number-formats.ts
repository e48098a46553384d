import {
  format,
  getFormatDateInfo,
  getFormatFromId,
  isValidFormat,
  Parser,
} from '../../../base/lazy/office';

/** The days from the start of the 1900 date system to that of the 1904 system. */
const DAYS_TO_1904 = 1462;

type Show = (value: number) => string;

/** For each of a workbook's cell styles, in their order, how it shows a number. */
export function numberStyles(stylesXml: string, workbookXml: string): Show[] {
  let is1904 = false;
  eachTag(workbookXml, (name, read) => {
    if (name === 'workbookPr') is1904 ||= ['1', 'true'].includes(read('date1904'));
  });

  const patterns = new Map<string, string>();
  const formatIds: string[] = [];
  let list = '';
  eachTag(stylesXml, (name, read) => {
    if (['numFmts', 'cellStyleXfs', 'cellXfs', 'dxfs'].includes(name)) list = name;
    if (name === 'numFmt' && list === 'numFmts') patterns.set(read('numFmtId'), read('formatCode'));
    if (name === 'xf' && list === 'cellXfs') formatIds.push(read('numFmtId'));
  });
  return formatIds.map((id) => showWith(patterns.get(id) ?? builtIn(Number(id)), is1904));
}

/** Excel keeps 15 digits, which hides the noise in a sum such as 0.1 + 0.2. */
export const showPlainly: Show = (value) => String(Number(value.toPrecision(15)));

/** The default date follows the region of whoever opens the file, so it gets the form that none can misread. */
function builtIn(id: number): string {
  return getFormatFromId(id).replace('m/d/yyyy', 'yyyy-mm-dd');
}

function showWith(pattern: string, is1904: boolean): Show {
  // What "General" shows depends on the column's width, and would round a long number.
  if (/^(general|@|)$/i.test(pattern) || !isValidFormat(pattern)) return showPlainly;
  const { year, month, day } = getFormatDateInfo(pattern);
  const shift = is1904 && (year || month || day) ? DAYS_TO_1904 : 0;
  return (value) => format(pattern, value + shift).trim();
}

function eachTag(
  xml: string,
  visit: (name: string, read: (attribute: string) => string) => void,
): void {
  const parser = new Parser();
  parser.on('openTag', (name, attributes, decode) =>
    visit(name.replace(/^.*:/, ''), (attribute) => decode(attributes()[attribute] ?? '')),
  );
  if (xml) parser.parse(xml);
}
