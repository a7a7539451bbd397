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

export function choicesOf(shown: Pick<Case, 'answers'>): Choice[] {
  const choices = new Map<string, Choice>();
  for (const { title, offers } of shown.answers) {
    for (const offer of offers) {
      const key = offer.repair_key;
      const choice = choices.get(key) ?? { key, number: choices.size + 1, titles: [], offer };
      choice.titles.push(title);
      choices.set(key, choice);
    }
  }
  return [...choices.values()];
}

export function openKeys(shown: Case): string[] {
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
