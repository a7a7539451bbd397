import type { Api, Case } from '../api/client';
import type { Wording } from '../components/RichMessage';
import { formatShare, hasMessage, typeName } from '../i18n';

const RELATIONS: Record<string, string> = { P31: 'instance', P279: 'subclass' };

/** What is violated, in plain words. Every such message gets the subject, property and value as $1 to $3. */
export function violationWording({ constraint, triples }: Pick<Case, 'constraint' | 'triples'>): Wording {
  const [first, second] = triples as [Api['TripleView'], Api['TripleView']?];
  const { type, classes, relations, values, other_property: other, pattern } = constraint;
  const say = (variant: string, ...more: Wording['args']): Wording => ({
    message: `violation-${type}${variant && `-${variant}`}`,
    args: [first.subject, first.property, first.value, ...more],
  });

  switch (type) {
    case 'type':
    case 'valueType': {
      const relation = relations.length === 1 ? RELATIONS[relations[0]?.id ?? ''] : undefined;
      return classes.length ? say(relation ?? 'either', classes) : say('');
    }
    case 'oneOf':
      return values.length ? say('values', values) : say('');
    case 'itemRequiresStatement':
    case 'valueRequiresStatement':
      if (!other) return say('');
      return values.length ? say('values', other, values) : say('property', other);
    case 'conflictWith':
      if (other && values.length) return say('values', other, second ? [second.value] : values);
      return second || other ? say('property', other ?? second?.property ?? '') : say('');
    case 'inverse':
      return other ? say('property', other) : say('');
    case 'single':
      return second ? say('pair', second.value) : say('');
    case 'distinct':
      return second ? say('pair', second.subject) : say('');
    case 'format':
      return pattern ? say('pattern', { code: pattern }) : say('');
    case 'symmetric':
    case 'noneOf':
      return say('');
    default:
      return { ...say('', typeName(type)), message: 'violation-other' };
  }
}

export function evidenceWording({ key, arguments: given }: Api['EvidenceView']): Wording {
  const args = given.map((argument) => {
    if ('count' in argument) return argument.count;
    return 'share' in argument ? formatShare(argument.share) : argument;
  });
  // A model may be newer than the app that shows its suggestions.
  return hasMessage(`evidence-${key}`) ? { message: `evidence-${key}`, args } : { message: 'other-evidence', args: [key] };
}
