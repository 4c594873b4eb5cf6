"""Every setting comes from the environment; docs/operations.md lists them."""

from pathlib import Path
from urllib.parse import urlsplit

import django_stubs_ext
import environ
from django.utils.translation import gettext_lazy as _

from betfrika.secrets import stored_secret
from betfrika.theme import UNFOLD  # noqa: F401

django_stubs_ext.monkeypatch()
env = environ.FileAwareEnv()

DATA_DIR = Path(env.str("BETFRIKA_DATA_DIR", "~/.local/share/betfrika")).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
SECRET_KEY = env.str("SECRET_KEY", "") or stored_secret(DATA_DIR / "secret_key")
# Objections are stored as hashes under this key. Unlike SECRET_KEY, it can never be changed.
HASH_KEY = env.str("HASH_KEY", "") or stored_secret(DATA_DIR / "hash_key")

# The policy: what /bot and the privacy policy state

CRAWLER_CONTACT_EMAIL = env.str("CRAWLER_CONTACT_EMAIL", "bot@betfrika.org")
CRAWLER_PAUSE_SECONDS = env.float("CRAWLER_PAUSE_SECONDS", 3)
RETENTION_HTML_DAYS = env.int("RETENTION_HTML_DAYS", 14)
RETENTION_DAYS = env.int("RETENTION_DAYS", 90)
CONTROLLER_NAME = env.str("CONTROLLER_NAME", "Betfrika ASBL/e.V.")
CONTROLLER_ADDRESS = env.str("CONTROLLER_ADDRESS", "")
PRIVACY_CONTACT_EMAIL = env.str("PRIVACY_CONTACT_EMAIL", "") or CRAWLER_CONTACT_EMAIL
HOSTING_PROVIDER = env.str("HOSTING_PROVIDER", "Microsoft Azure (Germany, Ireland)")
MAIL_PROVIDER = env.str("MAIL_PROVIDER", "")

# The crawler and outside services

CRAWLER_PROXY = env.str("CRAWLER_PROXY", "")
CRAWLER_CA_BUNDLE = env.str("CRAWLER_CA_BUNDLE", "")
CRAWLER_THREADS = env.int("CRAWLER_THREADS", 1000)

SERPER_API_KEY = env.str("SERPER_API_KEY", "")
SERPER_BASE_URL = env.str("SERPER_BASE_URL", "https://google.serper.dev")
SERPER_DAILY_CAP = env.int("SERPER_DAILY_CAP", 500)
PLACES_API_KEY = env.str("PLACES_API_KEY", "")
PLACES_BASE_URL = env.str("PLACES_BASE_URL", "https://places.googleapis.com")
PLACES_DAILY_CAP = env.int("PLACES_DAILY_CAP", 30)
ANTHROPIC_API_KEY = env.str("ANTHROPIC_API_KEY", "")
ANTHROPIC_BASE_URL = env.str("ANTHROPIC_BASE_URL", "https://api.anthropic.com")
ANTHROPIC_MODEL = env.str("ANTHROPIC_MODEL", "claude-haiku-5-5")
ANTHROPIC_DAILY_CAP = env.int("ANTHROPIC_DAILY_CAP", 1000)
OVERPASS_URL = env.str("OVERPASS_URL", "https://overpass-api.de/api/interpreter")

# Mail

EMAIL_URL = env.str("EMAIL_URL", "")
if EMAIL_URL:
    vars().update(env.email_url_config(EMAIL_URL))
else:
    EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    EMAIL_FILE_PATH = DATA_DIR / "mail"
EMAIL_TIMEOUT = 20
DEFAULT_FROM_EMAIL = env.str("EMAIL_FROM", "") or PRIVACY_CONTACT_EMAIL
MAILING_HOURLY_RATE = env.int("MAILING_HOURLY_RATE", 60)

# The database and Celery

if env.str("DATABASE_URL", ""):
    DATABASES = {"default": env.db_url("DATABASE_URL")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "betfrika.sqlite3"}}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # secure_delete: what is erased must not linger in free pages.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON",
    }
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = env.str("CELERY_BROKER_URL", "") or "memory://localhost"
EMBEDDED = CELERY_BROKER_URL.startswith("memory:")
CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.05} if EMBEDDED else {}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_ACKS_LATE = not EMBEDDED  # so that a full worker leaves messages to the others
CELERY_WORKER_PREFETCH_MULTIPLIER = 0 if EMBEDDED else 1
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False
CELERY_IMPORTS = [
    "crawling.tasks",
    "crawling.directories.tasks",
    "crawling.services.tasks",
    "organizations.lists.tasks",
    "organizations.outreach.tasks",
    "privacy.tasks",
]
CELERY_BEAT_SCHEDULER = "django_celery_beat.schedulers:DatabaseScheduler"
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expire_seconds": max(seconds, 10)}}
    for task, seconds in {
        "crawling.tasks.dispatch": 2,
        "crawling.directories.tasks.run_due": 30,
        "crawling.services.tasks.run_due": 10,
        "organizations.lists.tasks.run_imports": 30,
        "organizations.lists.tasks.find_duplicates": 300,
        "organizations.outreach.tasks.send_due": 10,
        "privacy.tasks.send_mail": 30,
        "privacy.tasks.remind": 3600,
        "privacy.tasks.purge": 3600,
    }.items()
}

# The web

PUBLIC_URL = env.str("PUBLIC_URL", "").rstrip("/")
BEHIND_TLS_PROXY = env.bool("BEHIND_TLS_PROXY", False)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", *filter(None, [urlsplit(PUBLIC_URL).hostname])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = BEHIND_TLS_PROXY
SECURE_REDIRECT_EXEMPT = ["^health$"]
SECURE_HSTS_SECONDS = 365 * 86400 if BEHIND_TLS_PROXY else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = BEHIND_TLS_PROXY

INSTALLED_APPS = [
    "betfrika",
    "organizations",
    "crawling",
    "privacy",
    "unfold",
    "unfold.contrib.filters",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_celery_beat",
    "django_otp",
    "django_otp.plugins.otp_totp",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "betfrika.middleware.security_headers",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "betfrika.middleware.language_links",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_otp.middleware.OTPMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "betfrika.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "privacy.context.controller",
            ]
        },
    }
]
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True  # served from the installed packages: nothing to collect

AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": "django.contrib.auth.password_validation.MinimumLengthValidator", "OPTIONS": {"min_length": 12}},
    {"NAME": "django.contrib.auth.password_validation.CommonPasswordValidator"},
]
LOGIN_URL = "admin:login"
LOGIN_REDIRECT_URL = "admin:index"

LANGUAGE_CODE = env.str("STAFF_LANGUAGE", "en")
LANGUAGES = [("en", _("English")), ("fr", _("French")), ("de", _("German")), ("nl", _("Dutch"))]
LOCALE_PATHS = [Path(__file__).parent / "locale"]
TIME_ZONE = env.str("TIME_ZONE", "Europe/Brussels")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "axes": {"level": "ERROR"}},
}
