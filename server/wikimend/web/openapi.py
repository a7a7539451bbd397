"""`python -m wikimend.web.openapi` prints the OpenAPI document, from which the front end's types are made."""

import json

from flask import Flask

from wikimend.web import api

if __name__ == "__main__":
    app = Flask(__name__)
    app.register_blueprint(api.routes)
    with app.app_context():
        print(json.dumps(api.spec.spec, indent=2))
