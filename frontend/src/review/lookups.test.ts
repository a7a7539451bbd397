import { expect, test } from 'vitest';

import { exactId } from './lookups';

test.each([' q42 ', 'wd:Q42', 'https://www.wikidata.org/wiki/Q42#P31', '<http://www.wikidata.org/entity/Q42>'])('%s is Q42', (text) => {
  expect(exactId(text, 'item')).toBe('Q42');
});

test.each(['Audi Q4', 'Q42x', 'P42', 'Q0', 'https://en.wikipedia.org/wiki/Q42'])('%s names no item', (text) => {
  expect(exactId(text, 'item')).toBeNull();
});
