export { Gunzip, Unzip, UnzipInflate, zipSync } from 'fflate';
export { format, getFormatDateInfo, getFormatFromId, isValidFormat } from 'numfmt';
export { default as readXlsxFile } from 'read-excel-file/universal';
export { Parser } from 'saxen';
