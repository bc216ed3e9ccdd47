"""Django's settings, from GALLEY_* environment variables."""

import os
import zlib
from datetime import timedelta
from pathlib import Path

import django_stubs_ext
from django.core.exceptions import ImproperlyConfigured
from django.http.request import split_domain_port

from editor.common.data_folder import DATABASE, private_file, served_address, stored_secret_key
from editor.site import environment
from editor.site.database import config
from editor.site.logs import shorten_refusals

django_stubs_ext.monkeypatch()
environment.refuse_misspelt_names()

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries templates/ and static/ inside the package; a checkout has them beside it.
ASSETS = PACKAGE if (PACKAGE / "templates").is_dir() else PACKAGE.parent

DEBUG = False

_database_url = os.environ.get("GALLEY_DATABASE_URL")
if _database_url and not environment.secret_key():
    raise ImproperlyConfigured(
        "GALLEY_DATABASE_URL needs GALLEY_SECRET_KEY, the same on every node. Make one with `openssl rand -hex 32`. "
        "If you are moving from SQLite, take the one in the data folder's file secret-key."
    )
SECRET_KEY = environment.secret_key() or stored_secret_key()

_address = environment.public_address(default=served_address())
GALLEY_URL = _address.geturl()
GALLEY_URL_IS_GIVEN = bool(os.environ.get("GALLEY_URL"))
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", split_domain_port(_address.netloc)[0], *environment.allowed_hosts()]
GALLEY_TRUSTED_PROXIES = environment.trusted_proxies()
GALLEY_OUTBOUND_ALLOW = environment.outbound_allow()
CSRF_TRUSTED_ORIGINS = [f"{_address.scheme}://{_address.netloc}"]
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = _address.scheme == "https"
SECURE_SSL_HOST = _address.netloc
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if SECURE_SSL_REDIRECT else 0
# HSTS for subdomains, and preloading, bind hosts that are not Galley's.
SILENCED_SYSTEM_CHECKS = ["security.W005", "security.W021"]
# Cookies ignore ports, so Django's usual names would clash with other apps on localhost.
SESSION_COOKIE_NAME = "galley_session"
CSRF_COOKIE_NAME = "galley_csrf"
CSRF_FAILURE_VIEW = "editor.site.views.expired_form"

# The longest template fits, even when each of its characters takes twelve bytes in a form.
DATA_UPLOAD_MAX_MEMORY_SIZE = 16 * 1024 * 1024
DATA_UPLOAD_MAX_NUMBER_FIELDS = 5000

INSTALLED_APPS = [
    "editor",
    "axes",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "django.forms",
    "django_htmx",
    "django_tasks",
    "django_tasks_db",
    "ninja",
    "template_partials",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "editor.site.middleware.page_policy",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_htmx.middleware.HtmxMiddleware",
    "editor.site.middleware.TidyNames",
    # Ahead of the CSRF check, so that someone whose cookies are gone is asked to sign in.
    "editor.site.middleware.SignInRequired",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "editor.site.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSETS / "templates"],
        "OPTIONS": {
            "builtins": [
                "django.contrib.humanize.templatetags.humanize",
                "django.templatetags.static",
                "editor.overview.template_tags",
                "editor.publishing.template_tags",
                "editor.records.template_tags",
                "editor.site.template_tags",
                "template_partials.templatetags.partials",
            ],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.messages.context_processors.messages",
                "editor.common.access.team_context",
            ],
        },
    }
]
FORM_RENDERER = "editor.common.forms.Renderer"

STATICFILES_DIRS = [ASSETS / "static"]
# The address changes with the files, so a browser may keep them for good and never mixes two versions.
_assets = b"".join(path.read_bytes() for path in sorted(STATICFILES_DIRS[0].rglob("*.*")))
STATIC_URL = f"/static/{zlib.crc32(_assets):08x}/"
WHITENOISE_IMMUTABLE_FILE_TEST = f"^{STATIC_URL}(common|editing)/"
WHITENOISE_USE_FINDERS = True

if _database_url:
    DATABASES = {"default": config.postgres()}
else:
    DATABASES = {
        "default": config.sqlite(private_file(DATABASE)),
        "conversations": config.sqlite_for_conversations(private_file("conversations.sqlite3")),
    }
TASKS = {"default": {"BACKEND": "django_tasks_db.DatabaseBackend"}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "editor.User"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator"},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
# By name and address together, so that a stranger's failures never lock the real person out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=10)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_LOCKOUT_CALLABLE = "editor.site.views.too_many_tries"
PASSWORD_RESET_TIMEOUT = 3600
LOGIN_URL = LOGOUT_REDIRECT_URL = "sign-in"
LOGIN_REDIRECT_URL = "home"

_smtp_scheme, EMAIL_HOST, EMAIL_PORT, EMAIL_HOST_USER, EMAIL_HOST_PASSWORD = environment.mail_server()
EMAIL_USE_SSL, EMAIL_USE_TLS = _smtp_scheme == "smtps", _smtp_scheme == "smtp+starttls"
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = environment.mail_sender() or f"galley@{_address.hostname}"

TIME_ZONE = "UTC"
USE_I18N = False

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"class": "editor.site.logs.WithoutLinks", "format": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain", "filters": [shorten_refusals]}},
    "root": {"handlers": ["stderr"]},
    # Below ERROR, these loggers report each 4xx, and what was typed as a user name.
    "loggers": {name: {"handlers": [], "level": "ERROR", "propagate": True} for name in ("django", "axes", "_granian")},
}
