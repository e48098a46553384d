export { parseAllDocuments, parseDocument, stringify, visit } from 'yaml';
