import { computed, inject, onUnmounted, provide, shallowReactive, type InjectionKey, type Ref } from 'vue';

const LOOKUPS: InjectionKey<Set<Ref<boolean>>> = Symbol('lookups');
const LETTERS = { item: 'Q', property: 'P' };
const MENTION =
  /^<?(?:wd:|(?!\S*wikipedia\.org)\S+\/(?:entity|wiki)\/(?:Special:Entity\w+\/)?)?(?:Item:|Property:)?([QP][1-9]\d{0,9})(?:[#?]\S*)?>?$/i;

/** The entity that a text names exactly, by its id or its address. */
export function exactId(text: string, kind: keyof typeof LETTERS): string | null {
  const id = MENTION.exec(text.trim())?.[1]?.toUpperCase();
  return id?.startsWith(LETTERS[kind]) ? id : null;
}

/** Whether a lookup anywhere inside this component holds text that names no entity yet. */
export function useUnresolvedLookups() {
  const lookups = shallowReactive(new Set<Ref<boolean>>());
  provide(LOOKUPS, lookups);
  return computed(() => [...lookups].some((isUnresolved) => isUnresolved.value));
}

export function reportUnresolved(isUnresolved: Ref<boolean>) {
  const lookups = inject(LOOKUPS, null)?.add(isUnresolved);
  onUnmounted(() => lookups?.delete(isUnresolved));
}
