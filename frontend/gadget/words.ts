import type { Term } from '../src/api/client';
import type { Argument, Wording } from '../src/components/RichMessage';
import { listParts, messageParts, t } from '../src/i18n';
import { element, link, type Child } from './dom';

const TERMS_PER_SENTENCE = 6;

export function term({ kind, text, id, language, url, ambiguous }: Term, withId = false): Child {
  if (kind === 'unknown') return element('i', '', t('unknown-value'));
  const name = element('bdi', kind === 'text' ? 'literal' : '', kind === 'text' ? element('q', '', text) : text);
  if (language) name.lang = language;
  if (id) name.title = id;
  const note = kind === 'text' ? language : (withId || ambiguous) && id !== text && id;
  return [url ? link(url, name) : name, note && element('span', 'subtle', ` ${t('parentheses', note)}`)];
}

function render(part: Exclude<Argument, number>): Child {
  if (typeof part === 'string') return part;
  if ('code' in part) return element('code', '', part.code);
  if (!Array.isArray(part)) return term(part);
  const hidden = part.length - TERMS_PER_SENTENCE;
  const items = hidden > 0 ? [...part.slice(0, TERMS_PER_SENTENCE), t('others', hidden)] : part;
  return listParts<Term | string>(items, 'or').map(render);
}

export function worded({ message, args }: Wording): Child {
  return messageParts<Exclude<Argument, number>>(message, args).map(render);
}

export function say(message: string, ...args: Argument[]): Child {
  return worded({ message, args });
}
