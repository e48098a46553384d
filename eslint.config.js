import js from '@eslint/js';
import { defineConfig } from 'eslint/config';
import globals from 'globals';
import ts from 'typescript-eslint';

const SENTENCE = '/^[A-Z][a-z]+ [a-z]/';

export default defineConfig(
  { ignores: ['dist', '.cache', '.test-output'] },
  js.configs.recommended,
  ts.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: { eqeqeq: 'error', 'object-shorthand': 'error' },
  },
  {
    files: ['src/**/*.ts', 'webview-ui/**/*.{ts,tsx}'],
    extends: [ts.configs.strictTypeChecked, ts.configs.stylisticTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      'no-console': 'error',
      '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/switch-exhaustiveness-check': [
        'error',
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  {
    files: ['src/**/*.ts'],
    ignores: ['src/assay.ts', 'src/terminal/**'],
    rules: {
      'no-restricted-properties': [
        'error',
        ...['argv', 'stdin', 'stdout', 'stderr', 'exit'].map((property) => ({
          object: 'process',
          property,
          message: 'Only the terminal layer touches the terminal.',
        })),
      ],
    },
  },
  {
    files: ['src/editor/**/*.ts', 'webview-ui/**/*.{ts,tsx}'],
    rules: {
      'no-restricted-syntax': [
        'error',
        ...[
          'JSXText[value=/[A-Za-z]{2}/]',
          'JSXAttribute[name.name=/^(label|title|hint|placeholder|aria-label)$/] > Literal[value=/[a-z]/i]',
          `Literal[value=${SENTENCE}]`,
          `:not(TaggedTemplateExpression) > TemplateLiteral > TemplateElement[value.raw=${SENTENCE}]`,
        ].map((selector) => ({
          selector,
          message: 'Mark it with t``, and translate it in l10n/.',
        })),
      ],
    },
  },
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  { files: ['test/**'], languageOptions: { globals: globals.mocha } },
);
