<script setup lang="ts">
import { CdxIcon } from '@wikimedia/codex';
import { cdxIconUserAvatar } from '@wikimedia/codex-icons';

import { api } from './api/client';
import { useLoaded } from './api/loading';
import SaveProblems from './components/SaveProblems.vue';
import { useFilters } from './filters';
import { t } from './i18n';
import logo from './logo.svg';

const { data: site } = useLoaded(api.site);
const { query } = useFilters();
</script>

<template>
  <header>
    <div class="bar">
      <RouterLink class="brand" to="/">
        <img :src="logo" alt="" width="28" height="28">
        <span>{{ t('app-name') }}</span>
      </RouterLink>
      <nav :aria-label="t('nav-label')">
        <RouterLink
          v-for="name in ['queue', 'review', 'agreement']"
          :key="name"
          :to="{ name, query, params: name === 'review' ? { id: $route.params.id ?? '' } : {} }"
          :class="{ current: $route.name === name }"
        >
          {{ t(`nav-${name}`) }}
        </RouterLink>
      </nav>
      <span v-if="site" class="curator subtle" :title="t('curator-hint')">
        <CdxIcon :icon="cdxIconUserAvatar" size="small" /> <bdi>{{ site.curator }}</bdi>
      </span>
    </div>
  </header>
  <main>
    <SaveProblems />
    <RouterView />
  </main>
</template>

<style scoped>
header {
  border-bottom: var(--border);
}

.bar,
main {
  max-width: 96rem;
  margin: auto;
  padding-inline: var(--gutter);
}

main {
  padding-block: 1.25rem;
}

.bar,
.brand,
.curator,
nav {
  display: flex;
  align-items: center;
  gap: 0.5rem;
}

.brand {
  margin-inline-end: var(--gutter);
  color: var(--color-emphasized);
  font: 1.35rem 'Linux Libertine', Georgia, serif;
}

nav a {
  padding: 0.9rem 0.6rem;
}

nav a.current {
  box-shadow: inset 0 -2px var(--color-base);
  color: var(--color-base);
  font-weight: bold;
}

.curator {
  margin-inline-start: auto;
}

@media (max-width: 560px) {
  .curator {
    display: none;
  }

  .brand {
    margin-inline-end: auto;
    font-size: 1.1rem;
  }

  nav {
    gap: 0;
  }

  nav a {
    padding-inline: 0.4rem;
  }
}
</style>
