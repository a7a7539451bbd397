import js from '@eslint/js';
import vue from 'eslint-plugin-vue';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['.tools/', '.venv/', 'dist/', 'server/', 'frontend/src/api/schema.d.ts'] },
  js.configs.recommended,
  typescript.configs.strict,
  vue.configs['flat/recommended'],
  {
    languageOptions: { parserOptions: { parser: typescript.parser } },
    rules: {
      // TypeScript knows the globals better.
      'no-undef': 'off',
      'vue/max-attributes-per-line': 'off',
      'vue/no-bare-strings-in-template': 'error',
      'vue/singleline-html-element-content-newline': 'off',
    },
  },
);
