export { Ajv } from 'ajv';
export { Ajv2019 } from 'ajv/dist/2019';
export { Ajv2020 } from 'ajv/dist/2020';
export { default as addFormats } from 'ajv-formats';
