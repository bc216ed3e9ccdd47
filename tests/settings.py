"""Galley's settings, in a data folder that is thrown away. With TEST_POSTGRES_URL, the database is on that server."""

import os
import tempfile
from urllib.parse import urlsplit

_folder = tempfile.TemporaryDirectory(prefix="galley-tests-")
for _name in [name for name in os.environ if name.startswith("GALLEY_")]:
    del os.environ[_name]
os.environ["GALLEY_DATA_DIR"] = _folder.name
if _postgres := os.environ.get("TEST_POSTGRES_URL"):
    _url = urlsplit(_postgres)._replace(path=f"/galley_tests_{os.getpid()}").geturl()
    os.environ |= {"GALLEY_DATABASE_URL": _url, "GALLEY_SECRET_KEY": "sample-secret-key"}

from editor.site.settings import *  # noqa: E402, F403
from editor.site.settings import DATABASES  # noqa: E402

# Under its own name, so that threads meet the real locks and a real `galley serve` can open it.
DATABASES["default"]["TEST"] = {"NAME": DATABASES["default"]["NAME"]}
# A test's transaction must cover conversations too. A real server keeps them apart.
DATABASES.pop("conversations", None)
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
