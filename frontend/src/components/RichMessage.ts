import { h, type FunctionalComponent, type VNodeChild } from 'vue';

import type { Term } from '../api/client';
import { listParts, messageParts, t } from '../i18n';
import TermLink from './TermLink.vue';

/** A list of terms stands for alternatives: "a, b, or c". */
export type Argument = string | number | Term | Term[] | { code: string };

export interface Wording {
  message: string;
  args: Argument[];
}

export const TERMS_PER_SENTENCE = 6;

function render(part: Exclude<Argument, number>): VNodeChild {
  if (typeof part === 'string') return part;
  if ('code' in part) return h('code', part.code);
  if (!Array.isArray(part)) return h(TermLink, { term: part });
  const hidden = part.length - TERMS_PER_SENTENCE;
  const items = hidden > 0 ? [...part.slice(0, TERMS_PER_SENTENCE), t('others', hidden)] : part;
  return listParts<Term | string>(items, 'or').map(render);
}

/** A message whose arguments may be terms. Nothing in it is ever read as markup. */
const RichMessage: FunctionalComponent<Wording> = ({ message, args }) =>
  h('span', messageParts<Exclude<Argument, number>>(message, args).map(render));
RichMessage.props = ['message', 'args'];

export default RichMessage;
