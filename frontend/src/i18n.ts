import Banana from 'banana-i18n';

const LOCALE = 'en';

const files = import.meta.glob<Record<string, string>>('../messages/*/en.json', {
  eager: true,
  import: 'default',
});
const messages: Record<string, string> = Object.assign({}, ...Object.values(files));
const banana = new Banana(LOCALE, { messages });

// A private-use character marks where an argument goes, so that data never meets the message parser.
const SLOT = '\uE000';

export function hasMessage(key: string): boolean {
  return Object.hasOwn(messages, key);
}

/** A message as pieces of text, with its arguments between them. Numbers can steer PLURAL. */
export function messageParts<T>(key: string, args: readonly (T | number)[]): (T | string)[] {
  const slots = args.map((argument, index) => (typeof argument === 'number' ? argument : SLOT + index + SLOT));
  return banana
    .i18n(key, ...slots)
    .split(SLOT)
    .map((piece, index) => (index % 2 ? (args[Number(piece)] as T) : piece));
}

export function t(key: string, ...args: (string | number)[]): string {
  return messageParts(key, args).join('');
}

export const formatCount = new Intl.NumberFormat(LOCALE).format;
export const formatShare = new Intl.NumberFormat(LOCALE, { style: 'percent' }).format;
export const formatScore = new Intl.NumberFormat(LOCALE, {
  minimumFractionDigits: 2,
  maximumFractionDigits: 2,
}).format;

const dateTime = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium', timeStyle: 'short' });
const lists = { and: new Intl.ListFormat(LOCALE), or: new Intl.ListFormat(LOCALE, { type: 'disjunction' }) };

export function formatTime(unixSeconds: number): string {
  return dateTime.format(unixSeconds * 1000);
}

/** The items with the language's commas and its "and" or "or" between them. */
export function listParts<T>(items: readonly T[], conjunction: 'and' | 'or'): (T | string)[] {
  return lists[conjunction]
    .formatToParts(items.map((_, index) => String(index)))
    .map((part) => (part.type === 'element' ? (items[Number(part.value)] as T) : part.value));
}

/** A constraint type's name. One without a message is spelled out: `noBounds` gives "No bounds". */
export function typeName(type: string): string {
  if (hasMessage(`type-${type}`)) return t(`type-${type}`);
  const words = type.replace(/(?<=[a-z])[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
  return words.charAt(0).toUpperCase() + words.slice(1);
}
