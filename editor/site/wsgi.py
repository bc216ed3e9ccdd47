import gc
import io
import os
from collections.abc import Iterable
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "editor.site.settings")
# Collect garbage less often: a large export or import makes many objects that stay alive.
gc.set_threshold(1000, 10, 100)
_django = get_wsgi_application()


def _with_length(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
    """Give a chunked request a Content-Length. Without one, Django reads its body as empty."""
    if "HTTP_TRANSFER_ENCODING" in environ and not environ.get("CONTENT_LENGTH"):
        body = environ["wsgi.input"].read(settings.DATA_UPLOAD_MAX_MEMORY_SIZE + 1)
        environ |= {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
    return _django(environ, start_response)


_proxied = wrap_wsgi_with_proxy_headers(_with_length, settings.GALLEY_TRUSTED_PROXIES)


def application(environ: dict[str, Any], start_response: Any) -> Any:
    # TLS ends at the proxy, so assume HTTPS unless a trusted proxy says otherwise. That prevents a redirect loop.
    if settings.SECURE_SSL_REDIRECT:
        environ["wsgi.url_scheme"] = "https"
    return _proxied(environ, start_response)
