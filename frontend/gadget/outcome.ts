/** Tells how an edit ended. */
import type { Api } from '../src/api/client';
import { hasMessage, t } from '../src/i18n';
import { button, element, link, type Child } from './dom';
import { isPending } from './saving';

/** `edit` is null if our server stopped answering. */
export function outcome(edit: Api['EditView'] | null, takeBack: HTMLElement): Child {
  const myEdits = link(`${wikimendServer}/edits`, t('gadget-my-edits'));
  const reload = button(t('gadget-reload'), () => location.reload(), 'progressive');
  if (!edit || isPending(edit)) {
    return [element('p', 'risky', element('strong', '', t('gadget-unconfirmed'))), element('div', 'row', [reload, myEdits])];
  }
  const { state, reason, detail, revisions } = edit;
  const tone = state === 'saved' ? 'good' : state === 'obsolete' ? '' : 'bad';
  const sentences = [
    state === 'half_done' && t('edit-half-done'),
    reason && hasMessage(`edit-why-${reason}`) && t(`edit-why-${reason}`),
    detail && element('bdi', 'subtle', t('parentheses', detail)),
  ];
  const isPageStale = revisions.length > 0 || state === 'obsolete';
  return [
    element('p', '', [element('strong', tone, t(`edit-state-${state}`)), sentences.map((each) => each && [' ', each])]),
    // Wikibase's editor would put its old copy of the statement back without a conflict.
    isPageStale && element('p', '', t('gadget-page-is-stale')),
    element('div', 'row', [
      isPageStale ? reload : takeBack,
      revisions.map(({ id, url }) => (url ? link(url, t('edit-diff', String(id))) : element('span', '', t('edit-revision', String(id))))),
      myEdits,
    ]),
  ];
}
