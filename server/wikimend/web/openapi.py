"""`python -m wikimend.web.openapi` prints the OpenAPI document, from which the front end's types are made."""

import json

from flask import Flask

from wikimend.web import api
from wikimend.web.app import BLUEPRINTS

if __name__ == "__main__":
    app = Flask(__name__)
    for blueprint in BLUEPRINTS:
        app.register_blueprint(blueprint)
    with app.app_context():
        print(json.dumps(api.document(), indent=2))
