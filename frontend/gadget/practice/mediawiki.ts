/** Stands in for MediaWiki's `mw` on the practice wiki's pages, as its documentation describes it. */
import './page.css';

interface Page {
  config: MediaWikiConfig;
  apiUrl: string;
}

const page = JSON.parse(document.getElementById('mw-page')?.textContent ?? '') as Page;

class Api implements MediaWikiApi {
  assertCurrentUser(parameters: ApiParameters): ApiParameters {
    const name = page.config.wgUserName;
    return { ...(name === null ? { assert: 'anon' } : { assertuser: name }), ...parameters };
  }

  postWithEditToken(parameters: ApiParameters): ApiPromise {
    const request = fetch(page.apiUrl, {
      method: 'POST',
      headers: { 'Content-Type': 'application/json' },
      body: JSON.stringify(Object.fromEntries(Object.entries(parameters).map(([name, value]) => [name, String(value)]))),
    }).then((response) => (response.ok ? response.json() : Promise.reject(new Error(response.statusText))));
    return {
      then: (onSuccess, onFailure) =>
        request.then(
          (reply: { error?: { code: string } }) => (reply.error ? onFailure(reply.error.code, reply) : onSuccess(reply)),
          (exception: unknown) => onFailure('http', { textStatus: 'error', exception }),
        ),
    };
  }
}

// A hook that has fired also calls the handlers that are added later. No other fires here.
const FIRED = 'wikibase.entityPage.entityView.rendered';

const standIn: MediaWiki = {
  Api,
  config: { get: (key) => page.config[key] },
  hook: (name) => ({ add: (handler) => name === FIRED && handler() }),
  loader: { using: () => Promise.resolve() },
};
Object.assign(window, { mw: standIn });
