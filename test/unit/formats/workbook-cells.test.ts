import assert from 'node:assert/strict';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { Notes } from '../../../src/formats/import/notes';
import { readWorkbook } from '../../../src/formats/import/tables/xlsx';
import { workbook } from '../../support/fixtures/workbook';

/** What one cell reads as. `format` is a pattern, or the id of a built-in one. */
async function shown(format, inner, { type = '', properties = '' } = {}) {
  const cell = `<c r="A1" s="1"${type && ` t="${type}"`}>${typeof inner === 'number' ? `<v>${inner}</v>` : inner}</c>`;
  const end = '<c r="B1" t="inlineStr"><is><t>end</t></is></c>';
  const parts = unzipSync(workbook({ S: `<row r="1">${cell}${end}</row>` }));
  const [id, own] =
    typeof format === 'number'
      ? [format, '']
      : [164, `<numFmt numFmtId="164" formatCode="${format}"/>`];
  parts['xl/styles.xml'] = strToU8(
    `<styleSheet><numFmts>${own}</numFmts><cellStyleXfs><xf numFmtId="10"/></cellStyleXfs><cellXfs><xf numFmtId="0"/><xf numFmtId="${id}"/></cellXfs><dxfs><dxf><numFmt numFmtId="164" formatCode="0.000"/></dxf></dxfs></styleSheet>`,
  );
  const book = Buffer.from(parts['xl/workbook.xml']).toString();
  parts['xl/workbook.xml'] = strToU8(
    book.replace('<sheets>', `<workbookPr ${properties}/><sheets>`),
  );
  return (await readWorkbook(Buffer.from(zipSync(parts)), new Notes()))[0][0];
}

describe("a workbook's cell", () => {
  const CELLS = [
    [20, 9.5 / 24, '9:30'],
    ['h:mm AM/PM', 0.75, '6:00 PM'],
    ['[h]:mm', 26 / 24, '26:00'],
    [9, 0.15, '15%'],
    ['00000', 501, '00501'],
    ['&quot;$&quot;#,##0.00', 1234.5, '$1,234.50'],
    [44, -5, '$(5.00)'],
    ['0 &quot;R&amp;D &lt;&quot;', 3, '3 R&D <'],
    ['d mmm yyyy', 45356, '5 Mar 2024'],
    ['yyyy&quot;年&quot;m&quot;月&quot;d&quot;日&quot;', 45356, '2024年3月5日'],
    [14, 45356, '2024-03-05'],
    [0, 0.1 + 0.2, '0.3'],
    [0, 123456789012345, '123456789012345'],
    [49, 501, '501'],
    ['0;0;0;0;0;0', 1.5, '1.5'],
    [9, '<f>1/4</f><v>0.25</v>', '25%'],
    [9, '<f t="shared" si="0"/><v>0.5</v>', '50%'],
  ];
  for (const [format, value, text] of CELLS)
    it(`reads ${value} in the format ${format} as ${text}`, async () =>
      assert.equal(await shown(format, value), text));

  it('moves dates, and not durations, in the 1904 system', async () => {
    for (const properties of ['date1904="1"', 'date1904="true"']) {
      assert.equal(await shown('d mmm yyyy', 43894, { properties }), '5 Mar 2024');
      assert.equal(await shown('[h]:mm', 26 / 24, { properties }), '26:00');
    }
  });

  it('is empty, with a note, when its formula has no saved value', async () => {
    const notesOn = async (cell) => {
      const [notes, row] = [new Notes(), `<row r="1">${cell}<c r="B1"><v>1</v></c></row>`];
      assert.deepEqual(await readWorkbook(workbook({ S: row }), notes), [['', '1']]);
      return notes.problems().map(({ message }) => message);
    };
    assert.match((await notesOn('<c r="A1"><f>1+1</f><v /></c>')).join(), /no saved value/);
    assert.deepEqual(await notesOn('<c r="A1" t="str"><f>""</f><v></v></c>'), []);
  });

  it("reads a formula's text, truth or error", async () => {
    assert.equal(await shown(9, '<f>"0"&amp;"7"</f><v>07</v>', { type: 'str' }), '07');
    assert.equal(await shown(9, '<f>1=1</f><v>1</v>', { type: 'b' }), 'TRUE');
    assert.equal(await shown(9, '<f>1/0</f><v>#DIV/0!</v>', { type: 'e' }), '#DIV/0!');
  });
});
