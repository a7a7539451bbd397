"""The app, set up for signing in at the loopback wiki."""

from sqlalchemy.orm import Session

from tests.loopback_wiki.oauth import sign_in
from wikimend.accounts.credentials import credentials_for
from wikimend.accounts.users import set_roles
from wikimend.db.connection import open_database
from wikimend.settings import Settings
from wikimend.web.app import create_app


class Site:
    def __init__(self, wiki, home, **sign_in_changes):
        self.wiki = wiki
        self.settings = Settings(
            home=home, wiki=wiki.settings(), sign_in=wiki.oauth.settings(**sign_in_changes)
        )
        self.env = {"WIKIMEND_HOME": str(home)} | wiki.env() | wiki.oauth.env()
        self.app = create_app(self.settings)
        self.engine = open_database(self.settings)

    def stranger(self):
        return self.app.test_client()

    def signed_in(self, name, roles=None):
        client = self.stranger()
        assert sign_in(client, self.wiki, name) is None
        if roles is not None:
            with Session(self.engine) as session:
                set_roles(session, who(client)["id"], roles)
        return client

    def gadget_headers(self, client):
        reply = client.post("/api/account/gadget-token", json={"origin": self.wiki.url})
        return {
            "Origin": self.wiki.url,
            "Sec-Fetch-Site": "cross-site",
            "Authorization": f"Bearer {reply.json['token']}",
        }

    def credentials(self, client):
        return credentials_for(self.engine, self.settings, who(client)["id"])


def who(client, **options):
    return client.get("/api/account", **options).json["user"]
