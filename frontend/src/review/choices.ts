import type { Case, Offer } from '../api/client';

/** Each letter lies under its digit on a QWERTY keyboard. */
export const REJECT_KEYS = 'qwertyuio';

export const UNDECIDED: readonly string[] = ['open', 'skipped', 'unsure'];

/** A distinct repair. It has one number, however many systems proposed it. */
export interface Choice {
  key: string;
  number: number;
  titles: string[];
  offer: Offer;
}

/** As the queue ranks them (`curation/standing.py`): by probability, and then by the sum of the systems' scores. */
function bestFirst(offers: Offer[]): Offer[] {
  const support = ({ calibrated, confidence, repair_key }: Offer) =>
    calibrated ? confidence : offers.reduce((sum, each) => (each.repair_key === repair_key ? sum + each.confidence : sum), 0);
  return [...offers].sort(
    (a, b) => Number(b.calibrated) - Number(a.calibrated) || support(b) - support(a) || b.confidence - a.confidence,
  );
}

/** Numbered best first. A rejection changes no number, since the next key may already be on its way. */
export function choicesOf({ answers }: Pick<Case, 'answers'>): Choice[] {
  const choices = new Map<string, Choice>();
  for (const offer of bestFirst(answers.flatMap(({ offers }) => offers))) {
    const key = offer.repair_key;
    if (choices.has(key)) continue;
    const titles = answers.filter(({ offers }) => offers.some((each) => each.repair_key === key)).map(({ title }) => title);
    choices.set(key, { key, number: choices.size + 1, titles, offer });
  }
  return [...choices.values()];
}

/** The repairs that are not rejected, best first. */
export function openKeys(shown: Pick<Case, 'answers' | 'rejected_keys'>): string[] {
  return choicesOf(shown)
    .map(({ key }) => key)
    .filter((key) => !shown.rejected_keys.includes(key));
}

/** How a decision compares with what the wiki's editors did, once the server has revealed that. */
export function comparisonOf({ recorded, accepted_key, rejected_keys }: Case) {
  if (!recorded) return null;
  if (recorded.repair_key === accepted_key) return 'same';
  return rejected_keys.includes(recorded.repair_key) ? 'rejected' : 'different';
}
