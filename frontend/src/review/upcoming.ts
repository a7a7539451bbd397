import { api, type Case, type Filters } from '../api/client';

const PRELOADED = 3;

/** The cases that follow in a filtered queue, loaded ahead. At the end it starts over, passing those seen. */
export class Upcoming {
  private readonly waiting: number[] = [];
  private readonly loaded = new Map<number, Promise<Case>>();
  private readonly seen = new Set<number>();
  private after: string | undefined;
  private mayStartOver: boolean;
  private isExhausted = false;
  private listing: Promise<void> | undefined;

  constructor(
    private readonly filters: Filters,
    current?: Case,
  ) {
    this.after = current?.place;
    this.mayStartOver = current !== undefined;
    if (current) this.seen.add(current.id);
    this.preload();
  }

  /** Null when no case is left. After a failure, calling it again tries the same case. */
  async next(): Promise<Case | null> {
    await this.list(1);
    const id = this.waiting[0];
    if (id === undefined) return null;
    const loading = this.load(id);
    this.loaded.delete(id);
    const found = await loading.catch(() => api.case(id));
    this.waiting.shift();
    this.preload();
    return found;
  }

  putBack(id: number) {
    this.waiting.unshift(id);
    this.preload();
  }

  private preload() {
    // A failure is reported when the case is needed.
    this.list(PRELOADED)
      .then(() => Promise.all(this.waiting.slice(0, PRELOADED).map((id) => this.load(id))))
      .catch(() => undefined);
  }

  private load(id: number): Promise<Case> {
    const loading = this.loaded.get(id) ?? api.case(id);
    this.loaded.set(id, loading);
    return loading;
  }

  private async list(wanted: number) {
    while (this.waiting.length < wanted && !this.isExhausted) {
      this.listing ??= this.listPage().finally(() => (this.listing = undefined));
      await this.listing;
    }
  }

  private async listPage() {
    const page = await api.violations({ ...this.filters, after: this.after });
    for (const { id } of page.violations.filter(({ id }) => !this.seen.has(id))) {
      this.seen.add(id);
      this.waiting.push(id);
    }
    this.after = page.has_more ? page.violations.at(-1)?.place : undefined;
    if (!page.has_more) {
      this.isExhausted = !this.mayStartOver;
      this.mayStartOver = false;
    }
  }
}
