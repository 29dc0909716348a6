import js from '@eslint/js';

export default [js.configs.recommended, {
  languageOptions: {sourceType: 'script'},
  rules: {
    // The scripts share one scope, in which tsc checks the names.
    'no-undef': 'off',
    'eqeqeq': 'error',
    'max-len': ['error', 100],
    'max-lines-per-function': ['error', 80],
    'no-var': 'error',
    'prefer-const': 'error',
    'no-restricted-properties': ['error', {property: 'innerHTML'}, {property: 'outerHTML'}],
  },
}];
