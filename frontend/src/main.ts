import './style.css';

import { createApp } from 'vue';
import { createRouter, createWebHistory } from 'vue-router';

import App from './App.vue';
import { t } from './i18n';
import QueuePage from './queue/QueuePage.vue';
import ReviewPage from './review/ReviewPage.vue';
import AgreementPage from './study/AgreementPage.vue';

const router = createRouter({
  history: createWebHistory(),
  routes: [
    { name: 'queue', path: '/', component: QueuePage },
    { name: 'review', path: '/review/:id(\\d+)?', component: ReviewPage },
    { name: 'agreement', path: '/agreement', component: AgreementPage },
  ],
  scrollBehavior: (to, from, saved) => saved ?? (to.path !== from.path && { top: 0 }),
});
router.afterEach((to) => {
  document.title = t('page-title', t(`nav-${String(to.name)}`));
});

createApp(App).use(router).mount('#app');
