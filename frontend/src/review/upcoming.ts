import { api, type Case, type Filters } from '../api/client';
import { reviewApi } from '../api/review';
import { afterPaint } from '../painting';
import { UNDECIDED } from './choices';
import { inTurn, release, RENEWAL_MS } from './claims';

const PRELOADED = 3;
const BATCH = 6;

/** The cases that follow in a filtered queue, claimed and loaded ahead. At the end it starts over, passing those seen. */
export class Upcoming {
  private waiting: number[] = [];
  private readonly loaded = new Map<number, Promise<Case>>();
  private readonly arrived = new Map<number, Case>();
  private readonly seen = new Set<number>();
  private readonly claims: boolean;
  private shownId: number | undefined;
  private after: string | undefined;
  private mayStartOver: boolean;
  private isExhausted = false;
  private isClosed = false;
  private listing: Promise<void> | undefined;
  private renewedAt = Date.now();

  constructor(
    private readonly filters: Filters,
    isCurator: boolean,
    current?: Case,
  ) {
    this.claims = isCurator && [...UNDECIDED, 'any'].includes(filters.status ?? 'open');
    this.shownId = current?.id;
    this.after = current?.place;
    this.mayStartOver = current !== undefined;
    if (current) this.seen.add(current.id);
    if (current) void this.renew();
    this.preload();
  }

  /** The next case, if it can be had without waiting. */
  takeArrived(): Case | undefined {
    const found = this.arrived.get(this.waiting[0] ?? 0);
    if (!found || this.isStale || this.isTaken(found)) return undefined;
    this.shownId = found.id;
    this.drop([found.id]);
    return found;
  }

  /** Null when no case is left. After a failure, calling it again tries the same case. */
  async next(): Promise<Case | null> {
    if (this.isStale) await this.renew();
    await this.list(1);
    const id = this.waiting[0];
    this.shownId = id;
    if (id === undefined) return null;
    const found = await this.load(id).catch(() => api.case(id));
    this.drop([id]);
    return this.isTaken(found) ? this.next() : found;
  }

  /** Returns to an earlier case. The one on screen comes next. */
  goBack(id: number) {
    if (this.shownId !== undefined && this.shownId !== id) this.waiting.unshift(this.shownId);
    this.shownId = id;
    this.drop([id]);
    void this.renew();
  }

  /** These were dealt with in another way. */
  drop(ids: number[]) {
    this.waiting = this.waiting.filter((id) => !ids.includes(id));
    for (const id of ids) {
      this.seen.add(id);
      this.loaded.delete(id);
      this.arrived.delete(id);
    }
    void afterPaint().then(() => this.preload());
  }

  get held(): number[] {
    return this.shownId === undefined ? this.waiting : [this.shownId, ...this.waiting];
  }

  async renew() {
    if (!this.claims) return;
    if (this.isStale) for (const cache of [this.loaded, this.arrived]) cache.clear();
    const hold = this.held.slice(0, 100);
    const reply = await inTurn(() => reviewApi.hold({ hold })).catch(() => null);
    if (!reply) return;
    this.renewedAt = Date.now();
    this.waiting = this.waiting.filter((id) => reply.held.includes(id) || !hold.includes(id));
  }

  close() {
    this.isClosed = true;
    if (this.claims) release(this.held.slice(0, 100));
  }

  /** After a long pause, others may have been handed these cases, or have decided them. */
  private get isStale(): boolean {
    return this.claims && Date.now() - this.renewedAt > 3 * RENEWAL_MS;
  }

  private isTaken(found: Case): boolean {
    return this.claims && (found.claimed_by !== null || (!this.filters.status && found.status !== 'open'));
  }

  private preload() {
    // A failure is reported when the case is needed.
    this.list(PRELOADED)
      .then(() => Promise.all(this.waiting.slice(0, PRELOADED).map((id) => this.load(id))))
      .catch(() => undefined);
  }

  private load(id: number): Promise<Case> {
    const known = this.loaded.get(id);
    if (known) return known;
    const loading: Promise<Case> = api.case(id).then((found) => {
      if (this.loaded.get(id) === loading) this.arrived.set(id, found);
      return found;
    });
    this.loaded.set(id, loading);
    return loading;
  }

  private async list(wanted: number) {
    while (this.waiting.length < wanted && !this.isExhausted && !this.isClosed) {
      this.listing ??= this.listPage().finally(() => (this.listing = undefined));
      await this.listing;
    }
  }

  private async listPage() {
    const page = { after: this.after, limit: BATCH };
    const found = this.claims
      ? (await inTurn(() => reviewApi.claimNext(this.filters, page))).claimed
      : (await api.violations({ ...this.filters, ...page })).violations;
    for (const { id } of found.filter(({ id }) => !this.seen.has(id))) {
      this.seen.add(id);
      this.waiting.push(id);
    }
    this.after = found.length === BATCH ? found.at(-1)?.place : undefined;
    if (!this.after) {
      this.isExhausted = !this.mayStartOver;
      this.mayStartOver = false;
    }
  }
}
