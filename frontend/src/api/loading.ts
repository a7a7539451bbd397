import { ref, shallowRef, watchEffect } from 'vue';

import { messageOf } from './client';
import { outbox } from './outbox';

/** Loads again when what `load` reads changes, and after decisions are saved. A late reply is dropped. */
export function useLoaded<T>(load: () => Promise<T>) {
  const data = shallowRef<T>();
  const error = ref('');
  const loading = ref(true);
  const attempts = ref(0);

  watchEffect(async (onCleanup) => {
    void [attempts.value, outbox.timesEmptied.value];
    let isCurrent = true;
    onCleanup(() => (isCurrent = false));
    loading.value = true;
    try {
      const loaded = await load();
      if (isCurrent) [data.value, error.value] = [loaded, ''];
    } catch (failure) {
      if (isCurrent) error.value = messageOf(failure);
    }
    if (isCurrent) loading.value = false;
  });

  return { data, error, loading, retry: () => attempts.value++ };
}
