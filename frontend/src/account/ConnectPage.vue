<script setup lang="ts">
import { CdxButton, CdxMessage } from '@wikimedia/codex';
import { computed, ref } from 'vue';
import { useRoute } from 'vue-router';

import { client, messageOf, unwrap } from '../api/client';
import { isolate, t } from '../i18n';
import { useAccount } from './account';

const route = useRoute();
const { account, user } = useAccount();
const origin = computed(() => account.value?.gadget_origins.find((allowed) => allowed === route.query.origin));
// A page on the way here, such as the wiki's login form, may have cut the tie.
const hasOpener = window.opener !== null;
const error = ref('');

async function allow(site: string) {
  try {
    const token = await unwrap(client.POST('/api/account/gadget-token', { body: { origin: site } }));
    // The browser delivers it only if the opener really is that site.
    (window.opener as Window | null)?.postMessage({ type: 'wikimend-token', ...token }, site);
    close();
  } catch (failure) {
    error.value = messageOf(failure);
  }
}

function close() {
  window.close();
}
</script>

<template>
  <section class="stack notice">
    <h1>{{ t('nav-connect') }}</h1>
    <CdxMessage v-if="!origin" type="error">{{ t('account-connect-unknown-site') }}</CdxMessage>
    <CdxMessage v-else-if="!hasOpener">{{ t('account-connect-again') }}</CdxMessage>
    <template v-else>
      <p>{{ t('account-connect-question', isolate(origin), isolate(user?.name ?? '')) }}</p>
      <p class="subtle">{{ t('account-connect-scope') }}</p>
      <CdxMessage v-if="error" type="error">{{ error }}</CdxMessage>
      <div class="row">
        <CdxButton action="progressive" weight="primary" @click="allow(origin)">
          {{ t('account-connect-allow') }}
        </CdxButton>
        <CdxButton @click="close">{{ t('account-connect-cancel') }}</CdxButton>
      </div>
    </template>
  </section>
</template>

<style scoped src="./notice.css" />
