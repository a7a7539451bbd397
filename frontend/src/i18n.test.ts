import { expect, test } from 'vitest';

import { hasMessage, t } from './i18n';

const files = import.meta.glob<object>('../messages/*/en.json', { eager: true, import: 'default' });
const sources = import.meta.glob<string>(['./**/*.{ts,vue}', '!./**/*.test.ts'], {
  eager: true,
  import: 'default',
  query: '?raw',
});
const keys = Object.values(files).flatMap(Object.keys);

test('no two files define one message', () => {
  expect(keys).toEqual([...new Set(keys)]);
});

test('every message parses', () => {
  expect(keys.filter((key) => t(key, 1, 2, 3, 4, 5).includes('{{'))).toEqual([]);
});

test('every message that the code names exists', () => {
  const named = [...Object.values(sources).join('').matchAll(/(?:\bt\('|\smessage=")([\w-]+)['"]/g)];
  expect(named.length).toBeGreaterThan(50);
  expect(named.map((match) => match[1] ?? '').filter((key) => !hasMessage(key))).toEqual([]);
});
