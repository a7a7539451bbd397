/** The systems' suggestions, side by side. */
import type { Api, Offer } from '../src/api/client';
import { formatScore, formatShare, listParts, t, typeName } from '../src/i18n';
import { choicesOf, openKeys } from '../src/review/choices';
import { evidenceWording } from '../src/review/wording';
import { button, element, link, type Child } from './dom';
import { say, term, worded } from './words';

export interface OfferActions {
  accept(offer: Offer): void;
  reject(offer: Offer): void;
}

export function systems(shown: Api['GadgetCase'], actions: OfferActions): HTMLElement {
  const choices = choicesOf(shown);
  const [bestKey] = openKeys(shown);

  function marks({ repair_key }: Offer, title: string): Child {
    const others = choices.find(({ key }) => key === repair_key)?.titles.filter((each) => each !== title) ?? [];
    return [
      repair_key === bestKey && element('strong', '', t('offer-best')),
      others.length > 0 && element('p', 'subtle', t('offer-same', listParts(others, 'and').join(''))),
    ];
  }

  const columns = shown.answers.map(({ title, offers }) => {
    const [best, ...others] = offers
      .filter((offer) => !shown.rejected_keys.includes(offer.repair_key))
      .map((offer) => offerCard(offer, marks(offer, title), actions));
    const body = [
      element('strong', '', title),
      best ?? element('p', 'subtle', t(offers.length ? 'status-rejected' : 'offer-none')),
      others.length > 0 && folded(t('gadget-more-offers', others.length), others),
    ];
    return element('div', 'system stack', body, { role: 'group', ariaLabel: title });
  });
  return element('div', 'systems', columns);
}

function offerCard(offer: Offer, marks: Child, actions: OfferActions): HTMLElement {
  return element('div', 'offer stack', [
    element('ul', '', [change('delete', offer.repair.delete), change('add', offer.repair.add)]),
    confidence(offer),
    marks,
    offer.outlook && outlook(offer.outlook),
    offer.evidence.length > 0 && folded(t('offer-why'), element('ul', 'stack', offer.evidence.map(reason))),
    element('div', 'row', [
      button(t('gadget-accept'), () => actions.accept(offer), 'progressive'),
      button(t('action-reject'), () => actions.reject(offer)),
    ]),
  ]);
}

function folded(summary: string, content: Child): HTMLElement {
  return element('details', '', [element('summary', '', summary), element('div', 'stack', content)]);
}

function change(kind: 'add' | 'delete', triple: Api['TripleView'] | null): Child {
  if (!triple) return null;
  const isHere = triple.subject.id === mw.config.get('wbEntityId');
  return element('li', kind, [
    element('div', '', element('strong', '', isHere ? t(`diff-${kind}-short`) : [t(`diff-${kind}`), ' ', term(triple.subject)])),
    term(triple.property),
    `${t('colon')} `,
    term(triple.value, kind === 'add'),
  ]);
}

function confidence({ confidence, calibrated }: Offer): HTMLElement {
  if (!calibrated) return element('p', 'subtle', t('score', formatScore(confidence)), { title: t('score-hint') });
  // Rounding must not promise certainty, or deny all hope.
  const share = formatShare(Math.min(Math.max(confidence, 0.01), 0.99));
  return element('p', '', element('strong', '', t('probability', share)), { title: t('probability-hint') });
}

export function outlook({ clears, breaks, mends, deleted_references: references, value_incomplete }: Api['OutlookView']): HTMLElement {
  const effect = (tone: string, message: string) => (each: Api['SideEffectView']) =>
    element('li', tone, say(message, typeName(each.constraint_type), each.property, each.entity));
  const [tone, verdict] = clears === null ? ['subtle', 'unknown'] : clears ? ['good', 'clears'] : ['bad', 'remains'];
  return element('ul', '', [
    element('li', tone, t(`outlook-${verdict}`)),
    breaks.map(effect('risky', 'outlook-breaks')),
    references ? element('li', 'risky', t('outlook-references', references)) : null,
    value_incomplete && element('li', 'risky', t('outlook-incomplete')),
    mends.map(effect('good', 'outlook-mends')),
  ]);
}

function reason(evidence: Api['EvidenceView']): HTMLElement {
  const diffs = evidence.revisions.map(({ url }, index) => url && [' ', link(url, t('offer-past-edit', index + 1))]);
  return element('li', '', [worded(evidenceWording(evidence)), diffs]);
}
