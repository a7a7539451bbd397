import { describe, expect, test } from 'vitest';

import type { Api, Term } from '../api/client';
import type { Wording } from '../components/RichMessage';
import { hasMessage, messageParts } from '../i18n';
import { evidenceWording, violationWording } from './wording';

const TYPES = [
  ...['type', 'valueType', 'oneOf', 'itemRequiresStatement', 'valueRequiresStatement', 'conflictWith'],
  ...['inverse', 'symmetric', 'single', 'distinct', 'format', 'noneOf'],
];

const term = (text: string): Term => ({ kind: 'entity', text, id: text, language: null, url: null });
const first = { subject: term('Lyon'), property: term('mayor'), value: term('Ada') };
const second = { subject: term('Nice'), property: term('sex'), value: term('Bob') };

function worded(type: string, parameters: Partial<Api['ConstraintView']> = {}, triples = [first]) {
  const bare = { classes: [], relations: [], values: [], other_property: null, pattern: null, url: null };
  const constraint = { ...bare, type, property: first.property, defined: true, severity: 'normal' as const };
  return violationWording({ constraint: { ...constraint, ...parameters }, triples });
}

function plain({ message, args }: Wording): string {
  return messageParts(message, args)
    .flat()
    .map((part) => (typeof part === 'object' ? ('code' in part ? part.code : part.text) : part))
    .join('');
}

describe.each(TYPES)('%s', (type) => {
  test.each([
    {},
    { other_property: term('P1'), classes: [term('Q5')], relations: [term('P279')] },
    { other_property: term('P1'), classes: [term('Q5')], values: [term('Q6')], pattern: 'a+' },
  ])('has wording of its own, with every argument filled (%#)', (parameters) => {
    for (const triples of [[first], [first, second]]) {
      const wording = worded(type, parameters, triples);
      expect(hasMessage(wording.message) && wording.message).toContain(`violation-${type}`);
      expect(plain(wording)).not.toMatch(/\$\d/);
    }
  });
});

test('a value type constraint blames the value', () => {
  expect(plain(worded('valueType', { classes: [term('human')], relations: [term('P31')] }))).toBe(
    'A value of mayor should be an instance of human, but Ada is not.',
  );
});

test('any other type gets generic wording', () => {
  expect(plain(worded('noBounds'))).toContain('“No bounds” constraint');
});

test('evidence shows counts, shares and terms', () => {
  const evidence = (key: string, ...given: Api['EvidenceView']['arguments']) =>
    plain(evidenceWording({ key, arguments: given, revisions: [] }));
  expect(evidence('bass-least-sure', term('$2 {{x}}'), { share: 1 })).toContain('$2 {{x}} (100%)');
  expect(evidence('bass-history', { count: 1 })).toContain('1 past fix of');
  expect(evidence('from-the-future')).toContain('from-the-future');
});
