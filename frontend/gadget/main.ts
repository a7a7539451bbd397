/** Puts wikimend's suggestions on an item page. Until it has some to show, it leaves the page as it is. */
import type { Api } from '../src/api/client';
import { stopRepeats } from '../src/review/presses';
import styles from './gadget.css?inline';
import { Panel } from './panel';
import { server } from './server';
import { pause } from './time';

const POLL_SECONDS = [1, 2, 3, 5, 8, 13, 21, 34];
// With more cases than this, all start folded, so that the statements stay readable.
const MOST_UNFOLDED = 8;

const panels = new Map<number, Panel>();
let rounds = 0;

/** The last of the case's statements that is on the page, or failing that their property's group. */
function anchorOf({ statement_ids: ids, triples }: Api['GadgetCase']): Element | null {
  const statements = ids.map((id) => `.wikibase-statementview.wikibase-statement-${CSS.escape(id)}`);
  const found = statements.length ? [...document.querySelectorAll(statements.join())].pop() : undefined;
  const group = `.wikibase-statementgroupview[data-property-id="${triples[0]?.property.id}"]`;
  return found ?? document.querySelector(`${group} .wikibase-statementlistview`);
}

function preparePage(): void {
  stopRepeats('.wikimend-case');
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(styles);
  document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
}

let isPrepared = false;

function show({ cases }: Api['GadgetItem'], onEdited: () => void): void {
  for (const [id, panel] of panels) {
    if (panel.isInUse || cases.some((each) => each.id === id)) continue;
    panel.root.remove();
    panels.delete(id);
  }
  for (const shown of cases) {
    const anchor = anchorOf(shown);
    if (!anchor) continue;
    if (!isPrepared) preparePage();
    isPrepared = true;
    const panel = panels.get(shown.id) ?? new Panel(shown, cases.length <= MOST_UNFOLDED, onEdited);
    panels.set(shown.id, panel);
    panel.refresh(shown);
    if (panel.root.parentNode !== anchor) anchor.append(panel.root);
  }
}

function start(entityId: string): void {
  const rendered = new Promise<void>((resolve) => mw.hook('wikibase.entityPage.entityView.rendered').add(resolve));
  // The server takes any change of this number as a reason to read the item again.
  let revision = mw.config.get('wgRevisionId');

  async function load(): Promise<void> {
    const round = ++rounds;
    try {
      for (const seconds of POLL_SECONDS) {
        const item = await server.item(entityId, revision);
        await rendered;
        if (round !== rounds) return;
        show(item, reload);
        if (item.freshness !== 'checking') return;
        await pause(seconds);
      }
    } catch (error) {
      console.info('wikimend has no suggestions to show:', error);
    }
  }

  function reload(): void {
    revision++;
    void load();
  }

  mw.hook('wikibase.statement.saved').add(reload);
  mw.hook('wikibase.statement.removed').add(reload);
  void load();
}

const entityId = mw.config.get('wbEntityId');
// It may be installed twice, as a gadget and as a user script.
const marks = window as { wikimendStarted?: boolean };
// An old revision or a diff is no edit view.
if (entityId?.startsWith('Q') && mw.config.get('wbIsEditView') && !marks.wikimendStarted) {
  marks.wikimendStarted = true;
  start(entityId);
}
