<script setup lang="ts">
import { CdxMessage } from '@wikimedia/codex';
import { computed } from 'vue';
import { useRoute } from 'vue-router';

import ButtonLink from '../components/ButtonLink.vue';
import { isolate, t } from '../i18n';
import { useAccount } from './account';

const PROBLEMS = ['expired', 'declined', 'blocked', 'unavailable'];

const route = useRoute();
const { account, user, signInUrl } = useAccount();
const problem = computed(() => PROBLEMS.find((name) => name === route.query.problem));
const nextPath = computed(() => (route.name === 'sign-in' ? String(route.query.next ?? '/') : route.fullPath));
</script>

<template>
  <section v-if="account" class="stack notice">
    <h1>{{ t('account-sign-in-heading') }}</h1>
    <CdxMessage v-if="problem" type="error">{{ t(`account-problem-${problem}`, account.wiki) }}</CdxMessage>
    <template v-if="user">
      <p>{{ t('account-signed-in-as', isolate(user.name)) }}</p>
      <p><RouterLink to="/">{{ t('account-to-queue') }}</RouterLink></p>
    </template>
    <template v-else>
      <p>{{ t('account-sign-in-why', account.wiki) }}</p>
      <p><ButtonLink primary :href="signInUrl(nextPath)">{{ t('account-sign-in-at', account.wiki) }}</ButtonLink></p>
      <p class="subtle small">{{ t('account-sign-in-kept') }}</p>
    </template>
  </section>
</template>

<style scoped src="./notice.css" />
