import { expect, test } from 'vitest';

import type { Case } from '../api/client';
import { choicesOf, openKeys } from './choices';

type Scores = Record<string, number>;

function answers(...systems: [calibrated: boolean, scores: Scores][]) {
  return systems.map(([calibrated, scores], index) => ({
    title: `system ${index}`,
    offers: Object.entries(scores).map(([repair_key, confidence]) => ({ repair_key, confidence, calibrated })),
  })) as Case['answers'];
}

test('the likeliest repair is number 1, and a probability outranks any score', () => {
  const shown = { answers: answers([false, { a: 0.99, c: 0.98 }], [true, { b: 0.83, a: 0.16 }]) };
  expect(choicesOf(shown).map(({ key, number, titles }) => [key, number, titles.length])).toEqual([
    ['b', 1, 1],
    ['a', 2, 2],
    ['c', 3, 1],
  ]);
  expect(openKeys({ ...shown, rejected_keys: ['b'] })[0]).toBe('a');
});

test('without probabilities, the scores of systems that agree add up', () => {
  const shown = { answers: answers([false, { a: 0.9 }], [false, { b: 0.5 }], [false, { b: 0.5 }]) };
  expect(choicesOf(shown)[0]?.key).toBe('b');
});
