// Stands in for MediaWiki's `mw` on the loopback wiki's pages. It follows the documentation: there are no recordings.
window.mw = (() => {
  const config = JSON.parse(document.getElementById('mw-config').textContent);
  const hooks = new Map();

  async function call(parameters) {
    const body = new URLSearchParams({ format: 'json', ...parameters });
    return (await fetch('/w/api.php', { method: 'POST', body })).json();
  }

  class Api {
    assertCurrentUser(parameters) {
      return { assertuser: config.wgUserName, ...parameters };
    }

    postWithEditToken(parameters) {
      const request = call({ action: 'query', meta: 'tokens', formatversion: 2 }).then(({ query }) =>
        call({ ...parameters, token: query.tokens.csrftoken }),
      );
      return {
        then: (done, fail) =>
          request.then(
            (reply) => (reply.error ? fail(reply.error.code, reply, reply) : done(reply)),
            (exception) => fail('http', { textStatus: 'error', exception }),
          ),
      };
    }
  }

  // A hook remembers that it has fired.
  function hook(name) {
    if (!hooks.has(name)) hooks.set(name, { handlers: [], hasFired: false });
    const state = hooks.get(name);
    return {
      add(handler) {
        state.handlers.push(handler);
        if (state.hasFired) handler();
      },
      fire() {
        state.hasFired = true;
        state.handlers.forEach((handler) => handler());
      },
    };
  }

  addEventListener('load', () => hook('wikibase.entityPage.entityView.rendered').fire());
  return { Api, hook, config: { get: (key) => config[key] ?? null }, loader: { using: () => Promise.resolve() } };
})();
