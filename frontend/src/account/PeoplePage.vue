<script setup lang="ts">
import { CdxCheckbox, CdxMessage, CdxSearchInput } from '@wikimedia/codex';
import { computed, reactive, ref } from 'vue';

import { client, messageOf, unwrap, type Api } from '../api/client';
import { useLoaded } from '../api/loading';
import LoadError from '../components/LoadError.vue';
import { t } from '../i18n';
import { ROLES, useAccount, type Role } from './account';

const MAX_SHOWN = 100;

const { user } = useAccount();
const { data, error, retry } = useLoaded(() => unwrap(client.GET('/api/users')));
const search = ref('');
const failure = ref('');
const changed = reactive(new Map<number, Role[]>());
const matching = computed(() =>
  (data.value?.users ?? []).filter(({ name }) => name.toLowerCase().includes(search.value.trim().toLowerCase())),
);
let saving = Promise.resolve();

function rolesOf(person: Api['UserView']): Role[] {
  return changed.get(person.id) ?? person.roles;
}

function change(person: Api['UserView'], role: Role, isHeld: boolean) {
  const roles = ROLES.filter((each) => (each === role ? isHeld : rolesOf(person).includes(each)));
  changed.set(person.id, roles);
  failure.value = '';
  // One at a time, so that the last click is the last to be saved.
  saving = saving.then(async () => {
    try {
      await unwrap(client.PUT('/api/users/{user_id}/roles', { params: { path: { user_id: person.id } }, body: { roles } }));
    } catch (problem) {
      failure.value = messageOf(problem);
      changed.delete(person.id);
      retry();
    }
  });
}
</script>

<template>
  <div class="stack people">
    <h1 class="page-heading">{{ t('nav-people') }}</h1>
    <p>{{ t('account-people-intro') }}</p>
    <LoadError v-if="error" :message="error" @retry="retry" />
    <CdxMessage v-if="failure" type="error">{{ failure }}</CdxMessage>
    <CdxSearchInput v-model="search" :aria-label="t('account-people-find')" :placeholder="t('account-people-find')" />
    <ul class="plain-list">
      <li v-for="person in matching.slice(0, MAX_SHOWN)" :key="person.id" class="row">
        <strong><bdi>{{ person.name }}</bdi></strong>
        <div class="end" role="group" :aria-label="t('account-people-roles', person.name)">
          <CdxCheckbox
            v-for="role in ROLES"
            :key="role"
            inline
            :model-value="rolesOf(person).includes(role)"
            :disabled="role === 'admin' && person.id === user?.id"
            @update:model-value="change(person, role, $event)"
          >
            {{ t(`account-role-${role}`) }}
          </CdxCheckbox>
        </div>
      </li>
    </ul>
    <p v-if="matching.length > MAX_SHOWN" class="subtle">{{ t('account-people-more', matching.length - MAX_SHOWN) }}</p>
  </div>
</template>

<style scoped>
.people {
  max-width: 48rem;
}

li {
  padding-block: 0.6rem;
  border-bottom: var(--border);
  overflow-wrap: anywhere;
}
</style>
