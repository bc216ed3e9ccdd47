import gc
import os
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application

from editor.site.proxies import believe_proxies

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "editor.site.settings")
# Collect garbage less often: a large export or import makes many objects that stay alive.
gc.set_threshold(1000, 10, 100)
_django = get_wsgi_application()


def application(environ: dict[str, Any], start_response: Any) -> Any:
    # TLS ends at the proxy, so assume HTTPS unless a trusted proxy says otherwise. That prevents a redirect loop.
    if settings.SECURE_SSL_REDIRECT:
        environ["wsgi.url_scheme"] = "https"
    believe_proxies(environ)
    return _django(environ, start_response)
