<script setup lang="ts">
import { CdxMessage } from '@wikimedia/codex';

import { sessionEnded } from '../api/client';
import { t } from '../i18n';
import { useAccount } from './account';

const { user, signInUrl } = useAccount();
</script>

<template>
  <CdxMessage v-if="user && sessionEnded" type="warning" class="ended">
    {{ t('account-session-ended') }}
    <a :href="signInUrl('/sign-in')" target="_blank">{{ t('account-sign-in-new-tab') }}</a>
  </CdxMessage>
</template>

<style scoped>
.ended {
  margin-bottom: 1rem;
}
</style>
