import assert from 'node:assert/strict';
import { asImage } from '../../../src/formats/documents/images';
import { documentText } from '../../../src/formats/documents/text';
import { docx, paragraph, pdf, PNG, pptx, xlsx } from '../../support/fixtures/documents';

describe('the text of a document', () => {
  it("joins a Word paragraph's runs, and reads its entities", async () => {
    const bytes = docx(paragraph('Fish &amp; ', 'chips') + paragraph('晚餐'));
    assert.equal(await documentText('menu.DOCX', bytes), 'Fish & chips\n晚餐');
  });

  it('takes slides in their order, not that of their names', async () => {
    assert.match(await documentText('a.pptx', pptx({ 10: 'Last', 2: 'First' })), /First[^]*Last/);
  });

  it("gives a workbook's sheets, and a formula that was never worked out", async () => {
    const cells =
      '<c r="A1" t="inlineStr"><is><t>Total</t></is></c><c r="B1"><f>SUM(C1:C9)</f></c>';
    assert.match(await documentText('a.xlsx', xlsx(cells)), /Sales[^]*Total.*SUM\(C1:C9\)/);
  });

  it('reads a PDF', async () => {
    assert.match(await documentText('a.pdf', pdf('Two kayaks')), /Two kayaks/);
  });

  it('is undefined for a file that is not what its name says', async () => {
    for (const path of ['a.docx', 'a.xlsx', 'a.pptx', 'a.pdf'])
      assert.equal(await documentText(path, Buffer.from('PK\0\0')), undefined);
  });

  it('knows an image by its bytes', () => {
    assert.equal(asImage('photo.jpg', PNG).mediaType, 'image/png');
    assert.equal(asImage('photo.png', Buffer.from('<svg/>')), undefined);
  });
});
