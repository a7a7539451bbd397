import { computed } from 'vue';
import { useRoute } from 'vue-router';

import type { Filters } from './api/client';

const NAMES = [
  'search',
  'status',
  'wiki',
  'type',
  'property',
  'instance_of',
  'severity',
  'items',
  'confidence',
  'agreement',
] as const;

export type FilterName = (typeof NAMES)[number];
export type FilterQuery = Partial<Record<FilterName, string>>;

/** The filters live in the URL, under the names that the API gives them. The server checks their values. */
export function useFilters() {
  const route = useRoute();
  // Going through text keeps the filters unchanged, for Vue, while only the rest of the URL changes.
  const text = computed(() =>
    JSON.stringify(NAMES.filter((name) => route.query[name]).map((name) => [name, String(route.query[name])])),
  );
  const query = computed<FilterQuery>(() => Object.fromEntries(JSON.parse(text.value)));
  return { query, filters: computed(() => query.value as Filters) };
}
