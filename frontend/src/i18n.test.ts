import { expect, test } from 'vitest';

import { hasMessage, t } from './i18n';
import { messages } from './language';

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

test('a translation has only known messages, each with arguments that it is given', () => {
  const highest = (text = '') => Math.max(0, ...[...text.matchAll(/\$(\d)/g)].map((match) => Number(match[1])));
  const faults = Object.values(messages).flatMap((texts) =>
    Object.keys(texts).filter((key) => !hasMessage(key) || highest(texts[key]) !== highest(messages['en']?.[key])),
  );
  expect(Object.keys(messages).length).toBeGreaterThan(1);
  expect(faults).toEqual([]);
});

test('every message parses', () => {
  expect(keys.filter((key) => t(key, 1, 2, 3, 4, 5).includes('{{'))).toEqual([]);
});

test('every message that the code names exists', () => {
  const named = [...Object.values(sources).join('').matchAll(/(?:\bt\('|\smessage=")([\w-]+)['"]/g)];
  expect(named.length).toBeGreaterThan(50);
  expect(named.map((match) => match[1] ?? '').filter((key) => !hasMessage(key))).toEqual([]);
});
