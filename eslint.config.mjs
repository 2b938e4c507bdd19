import js from '@eslint/js';
import globals from 'globals';

export default [
  // The scripts of tests/js and the fuzz corpus are odd on purpose.
  { ignores: ['build*/', 'tests/js/**/*.js', 'tests/fuzz/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.nodeBuiltin },
    rules: { eqeqeq: 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  {
    // demovm runs these as global scripts, and a debugger may call their top-level functions.
    files: ['**/*.js'],
    languageOptions: { sourceType: 'script', globals: { ...globals.node, gc: 'readonly' } },
    rules: { 'no-unused-vars': ['error', { vars: 'local' }] },
  },
];
