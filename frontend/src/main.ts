import './style.css';

import { createApp } from 'vue';
import { createRouter, createWebHistory, type RouteMeta } from 'vue-router';

import type { Role } from './account/account';
import ConnectPage from './account/ConnectPage.vue';
import PeoplePage from './account/PeoplePage.vue';
import SignInPage from './account/SignInPage.vue';
import App from './App.vue';
import EditsPage from './edits/EditsPage.vue';
import { t } from './i18n';
import InstallPage from './install/InstallPage.vue';
import QueuePage from './queue/QueuePage.vue';
import { ignoreBackdrops, stopRepeats } from './review/presses';
import ReviewPage from './review/ReviewPage.vue';
import AgreementPage from './study/AgreementPage.vue';

declare module 'vue-router' {
  interface RouteMeta {
    /** Any one of them opens the page. The server checks for itself. */
    roles?: [Role, ...Role[]];
    tab?: 'always' | 'with-sign-in';
    inPopup?: boolean;
  }
}

function tabFor(...roles: [Role, ...Role[]]): RouteMeta {
  return { roles, tab: 'always' };
}

const router = createRouter({
  history: createWebHistory(),
  routes: [
    { name: 'queue', path: '/', component: QueuePage, meta: tabFor('curator', 'researcher') },
    { name: 'review', path: '/review/:id(\\d+)?', component: ReviewPage, meta: tabFor('curator', 'researcher') },
    { name: 'edits', path: '/edits', component: EditsPage, meta: tabFor('curator') },
    { name: 'agreement', path: '/agreement', component: AgreementPage, meta: tabFor('researcher') },
    { name: 'gadget', path: '/gadget', component: InstallPage, meta: tabFor('curator') },
    { name: 'people', path: '/people', component: PeoplePage, meta: { roles: ['admin'], tab: 'with-sign-in' } },
    { name: 'connect', path: '/connect', component: ConnectPage, meta: { roles: ['curator'], inPopup: true } },
    { name: 'sign-in', path: '/sign-in', component: SignInPage },
  ],
  scrollBehavior: (to, from, saved) => saved ?? (to.path !== from.path && { top: 0 }),
});
router.afterEach((to) => {
  document.title = t('page-title', t(`nav-${String(to.name)}`));
});

stopRepeats('.review, .edit-controls, .cdx-dialog');
ignoreBackdrops();

const app = createApp(App).use(router);
void router.isReady().then(() => app.mount('#app'));
