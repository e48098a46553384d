export { extractText, getDocumentProxy } from 'unpdf';
