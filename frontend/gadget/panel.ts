/** One case, under its statement. */
import type { Api, Offer } from '../src/api/client';
import { t, typeName } from '../src/i18n';
import { violationWording } from '../src/review/wording';
import { connect } from './connection';
import { button, element, fill, link, type Child } from './dom';
import { locale } from './language';
import { systems } from './offers';
import { outcome } from './outcome';
import { previewForm } from './preview';
import { save } from './saving';
import { server, ServerError } from './server';
import { worded } from './words';

type Decision = Pick<Api['GadgetDecision'], 'action' | 'repair_key' | 'choices' | 'takes_back'>;

export class Panel {
  readonly root: HTMLDetailsElement;
  /** The user has begun something here, which a later check of the item must not take away. */
  isInUse = false;

  private readonly content = element('fieldset', 'stack');
  private readonly status = element('div', 'stack', null, { role: 'status', tabIndex: -1 });
  private readonly problem = element('p', 'bad', null, { role: 'alert' });
  private drawnSnapshot = '';
  // A decision whose answer was lost is sent again under the same id, so that it is recorded once.
  private unanswered: { decision: string; id: string } | null = null;

  constructor(
    private shown: Api['GadgetCase'],
    open: boolean,
    private readonly onEdited: () => void,
  ) {
    const heading = element('summary', '', [
      element('strong', '', t('violation-heading', typeName(shown.constraint.type))),
      element('span', 'subtle', ` · ${t('gadget-name')}`),
    ]);
    const body = element('div', 'body stack', [this.content, this.status, this.problem]);
    this.root = element('details', 'case', [heading, body], { open, lang: locale, dir: 'auto' });
    // Inside a statement that is being edited, Wikibase would take Enter as "publish".
    for (const type of ['keydown', 'keypress', 'keyup']) body.addEventListener(type, (event) => event.stopPropagation());
  }

  refresh(shown: Api['GadgetCase']): void {
    if (this.isInUse || shown.snapshot === this.drawnSnapshot) return;
    this.shown = shown;
    this.showOffers();
  }

  private showOffers(): void {
    const { shown } = this;
    const isOpen = shown.status === 'open' || shown.status === 'skipped';
    const hasOffers = shown.answers.some(({ offers }) => offers.length);
    const actions = {
      accept: (offer: Offer) => this.act(() => this.showPreview(offer)),
      reject: ({ repair_key }: Offer) => this.act(() => this.reject({ action: 'reject', repair_key })),
    };
    this.drawnSnapshot = shown.snapshot;
    this.isInUse = !isOpen;
    this.show(isOpen, [
      isOpen && (hasOffers ? systems(shown, actions) : element('p', 'subtle', t('offer-none'))),
      isOpen &&
        element('div', 'row', [
          hasOffers && button(t('action-reject-all'), () => this.act(() => this.reject({ action: 'reject_all' }))),
          link(`${wikimendServer}/review/${shown.id}`, t('gadget-more-verdicts')),
        ]),
    ]);
  }

  private show(isOpen: boolean, content: Child): void {
    this.root.classList.toggle('wikimend-settled', !isOpen);
    fill(this.content, [element('p', '', worded(violationWording(this.shown))), content]);
  }

  private async showPreview({ repair_key }: Offer): Promise<void> {
    const form = await previewForm({
      load: (choices) => server.preview(this.shown.id, { repair_key, choices }),
      save: (choices) => this.act(() => this.accept({ action: 'accept', repair_key, choices })),
      cancel: () => {
        this.showOffers();
        fill(this.problem, null);
        this.content.querySelector('button')?.focus();
      },
    });
    this.isInUse = true;
    this.show(true, form);
    this.tell(null);
  }

  private async reject(decision: Decision): Promise<void> {
    const { id } = await this.decide(decision);
    this.showOffers();
    this.tell(element('div', 'row', [t('gadget-rejected'), this.takeBackButton(id)]));
  }

  private async accept(decision: Decision): Promise<void> {
    const { id, editId } = await this.decide(decision);
    this.show(false, null);
    this.tell(t('gadget-saving'));
    // Without an answer, one of two items may have been edited. The server settles that by itself.
    const edit = editId === null ? null : await save(editId).catch(() => null);
    this.tell(outcome(edit, this.takeBackButton(id)));
    this.root.open = true;
    if (edit?.revisions.length) this.onEdited();
  }

  private takeBackButton(decisionId: string): HTMLElement {
    return button(t('action-take-back'), () =>
      this.act(async () => {
        await this.decide({ action: 'take_back', takes_back: decisionId });
        this.showOffers();
        this.tell(t('gadget-taken-back'));
      }),
    );
  }

  private async decide(decision: Decision): Promise<{ id: string; editId: number | null }> {
    const text = JSON.stringify(decision);
    const id = this.unanswered?.decision === text ? this.unanswered.id : crypto.randomUUID();
    this.unanswered = { decision: text, id };
    const wiki_user = mw.config.get('wgUserName') ?? '';
    const decided = await server.decide(this.shown.id, { ...decision, request_id: id, snapshot: this.shown.snapshot, wiki_user });
    this.unanswered = null;
    this.shown = decided.case;
    return { id, editId: decided.edit_id };
  }

  private tell(message: Child): void {
    fill(this.status, message);
  }

  /** One action at a time, by a user whom the server knows. */
  private async act(action: () => Promise<void>): Promise<void> {
    if (this.content.disabled) return;
    const pressed = document.activeElement as HTMLElement | null;
    this.content.disabled = true;
    fill(this.problem, null);
    try {
      await connect();
      await action();
    } catch (error) {
      const isStale = error instanceof ServerError && error.status === 409;
      fill(this.problem, [(error as Error).message, isStale && ` ${t('gadget-reload-advice')}`]);
    }
    this.content.disabled = false;
    // Disabling or replacing the button has dropped the focus, unless the user has since put it elsewhere.
    if (document.activeElement !== document.body && document.activeElement !== pressed) return;
    const next = pressed?.isConnected && pressed !== document.body ? pressed : this.content.querySelector('form');
    (next ?? this.status).focus({ preventScroll: true });
  }
}
