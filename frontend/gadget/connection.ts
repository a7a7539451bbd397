/** Proves to our server who the user is, with a token that a popup on the server's own site hands over. */
import { t } from '../src/i18n';

interface Connection {
  token: string;
  name: string;
  expires_at: number;
}

const POLL_MS = 500;
// Long enough to finish an edit that is begun with the token.
const LEAST_SECONDS_LEFT = 300;

// Another wiki account in the same browser must not inherit the token.
const storageKey = () => `wikimend ${wikimendServer} ${mw.config.get('wgUserName')}`;

let current: Connection | null = null;

function withStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null; // It is switched off or full. The token then lasts as long as the page.
  }
}

export function connection(): Connection | null {
  return current ?? withStorage((storage) => JSON.parse(storage.getItem(storageKey()) ?? 'null'));
}

export function forgetConnection(): void {
  current = null;
  withStorage((storage) => storage.removeItem(storageKey()));
}

/** Call it straight from a click, or the browser blocks the popup. */
export async function connect(): Promise<void> {
  if (mw.config.get('wgUserName') === null) throw new Error(t('gadget-log-in'));
  const secondsLeft = (connection()?.expires_at ?? 0) - Date.now() / 1000;
  // The practice wiki's pages are the server's own, and have one user.
  if (secondsLeft > LEAST_SECONDS_LEFT || location.origin === wikimendServer) return;
  current = await fromPopup();
  withStorage((storage) => storage.setItem(storageKey(), JSON.stringify(current)));
}

function fromPopup(): Promise<Connection> {
  const address = `${wikimendServer}/connect?origin=${encodeURIComponent(location.origin)}`;
  const popup = open(address, '_blank', 'popup,width=640,height=680');
  if (!popup) throw new Error(t('gadget-popup-blocked'));
  return new Promise((resolve, reject) => {
    const listener = ({ origin, source, data }: MessageEvent) => {
      if (origin !== wikimendServer || source !== popup || data?.type !== 'wikimend-token') return;
      removeEventListener('message', listener);
      resolve({ token: data.token, name: data.name, expires_at: data.expires_at });
    };
    const watcher = setInterval(() => {
      if (!popup.closed) return;
      clearInterval(watcher);
      // Its last message may still be on the way.
      setTimeout(() => {
        removeEventListener('message', listener);
        reject(new Error(t('gadget-not-connected')));
      }, POLL_MS);
    }, POLL_MS);
    addEventListener('message', listener);
  });
}
