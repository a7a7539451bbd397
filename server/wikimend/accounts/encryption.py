"""Encrypts what must not be read or forged outside this program."""

import base64
import hmac

from cryptography.fernet import Fernet

from wikimend.errors import WikimendError
from wikimend.settings import Settings


def cipher(settings: Settings, purpose: str) -> Fernet:
    """Each purpose has its own key, so that nothing can be passed off as something else."""
    if settings.sign_in.secret_key is None:
        raise WikimendError("Set WIKIMEND_SIGN_IN__SECRET_KEY, to the same value for the app and the worker.")
    key = hmac.digest(settings.sign_in.secret_key.get_secret_value().encode(), purpose.encode(), "sha256")
    return Fernet(base64.urlsafe_b64encode(key))
