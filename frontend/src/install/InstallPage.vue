<script setup lang="ts">
import { CdxButton, CdxMessage, CdxProgressBar } from '@wikimedia/codex';
import { computed, ref } from 'vue';

import { client, unwrap } from '../api/client';
import { useLoaded } from '../api/loading';
import ButtonLink from '../components/ButtonLink.vue';
import LoadError from '../components/LoadError.vue';
import { t } from '../i18n';

const { data: setup, error, retry } = useLoaded(() => unwrap(client.GET('/api/gadget/setup')));

const line = computed(() => `mw.loader.load( '${setup.value?.script_url}?uselang=' + mw.config.get( 'wgUserLanguage' ) );`);
const code = ref<HTMLElement>();
const outcome = ref('');

async function copy() {
  try {
    await navigator.clipboard.writeText(line.value);
    outcome.value = t('install-copied');
  } catch {
    if (code.value) getSelection()?.selectAllChildren(code.value);
    outcome.value = t('install-selected');
  }
}
</script>

<template>
  <div class="stack install">
    <h1 class="page-heading">{{ t('install-title') }}</h1>
    <p>{{ t('install-introduction') }}</p>
    <LoadError v-if="error" :message="error" @retry="retry" />
    <CdxProgressBar v-else-if="!setup" :aria-label="t('loading')" />
    <template v-else-if="!setup.wiki_url">
      <p>{{ t('install-practice') }}</p>
      <p><ButtonLink href="/practice/">{{ t('install-practice-link') }}</ButtonLink></p>
    </template>
    <template v-else>
      <CdxMessage v-if="!setup.reachable" type="warning">{{ t('install-unreachable') }}</CdxMessage>
      <CdxMessage v-if="!setup.checks_on_demand">{{ t('install-no-model') }}</CdxMessage>
      <h2>{{ t('install-for-yourself') }}</h2>
      <ol class="stack">
        <li>
          <p>{{ t('install-step-copy') }}</p>
          <code ref="code" dir="ltr">{{ line }}</code>
          <div class="row">
            <CdxButton @click="copy">{{ t('install-copy') }}</CdxButton>
            <span role="status">{{ outcome }}</span>
          </div>
        </li>
        <li>
          <a :href="`${setup.wiki_url}/wiki/Special:MyPage/common.js?action=edit`" target="_blank" rel="noopener">
            {{ t('install-step-paste') }}
          </a>
        </li>
        <li>{{ t('install-step-use') }}</li>
      </ol>
      <h2>{{ t('install-privacy') }}</h2>
      <p>{{ t('install-privacy-text') }}</p>
      <h2>{{ t('install-for-all') }}</h2>
      <p>{{ t('install-for-all-text') }}</p>
      <code dir="ltr">{{ t('install-definition') }}</code>
      <p><a href="/gadget.js" download="Gadget-wikimend.js">{{ t('install-download') }}</a></p>
    </template>
  </div>
</template>

<style scoped>
.install {
  max-width: 48rem;
}

ol {
  margin: 0;
  padding-inline-start: 1.5rem;
}

code {
  display: block;
  padding: 0.5rem 0.75rem;
  border: var(--border);
  background: var(--background-color-neutral-subtle);
  overflow-wrap: anywhere;
}

li code {
  margin-block: 0.5rem;
}
</style>
