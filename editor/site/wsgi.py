import gc
import io
import os
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "editor.site.settings")
# A large export or import is no garbage, and at Python's usual rate every object would be searched again and again.
gc.set_threshold(1000, 10, 100)
_django = get_wsgi_application()


def _with_length(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    """Django takes a body with no length for an empty one, and many HTTP clients send theirs in chunks."""
    if "HTTP_TRANSFER_ENCODING" in environ and not environ.get("CONTENT_LENGTH"):
        body = environ["wsgi.input"].read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        environ |= {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
    return _django(environ, start_response)


_proxied = wrap_wsgi_with_proxy_headers(_with_length, settings.GALLEY_TRUSTED_PROXIES)


def application(environ: dict[str, Any], start_response: Any) -> Any:
    # TLS ends at the proxy. Unless a trusted one says otherwise, a request came by it, so no redirect can loop.
    if settings.SECURE_SSL_REDIRECT:
        environ["wsgi.url_scheme"] = "https"
    return _proxied(environ, start_response)
