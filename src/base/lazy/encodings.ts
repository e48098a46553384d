export { default as iconv } from 'iconv-lite';
export { chardet } from 'jschardet';
