<script setup lang="ts">
import { CdxButton, CdxIcon } from '@wikimedia/codex';
import { cdxIconUserAvatar } from '@wikimedia/codex-icons';

import { outbox } from '../api/outbox';
import { t } from '../i18n';
import { useAccount } from './account';

const { account, user, signOut } = useAccount();
const { unsaved } = outbox;
</script>

<template>
  <div v-if="user" class="row">
    <span class="curator subtle" :title="t('account-name-hint')">
      <CdxIcon :icon="cdxIconUserAvatar" size="small" /> <bdi>{{ user.name }}</bdi>
    </span>
    <CdxButton v-if="account?.sign_in_url" weight="quiet" :disabled="unsaved > 0" @click="signOut">
      {{ t('account-sign-out') }}
    </CdxButton>
  </div>
</template>

<style scoped>
.curator {
  overflow-wrap: anywhere;
}
</style>
