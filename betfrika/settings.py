"""What the environment sets; docs/operations.md lists it.

Those that betfrika/lib/setting.py names can also be set in the browser, and must be read through that module.
"""

from datetime import timedelta
from pathlib import Path

import django_stubs_ext
from django.utils.translation import gettext_lazy as _

from betfrika import environment as env
from betfrika.theme import UNFOLD  # noqa: F401

django_stubs_ext.monkeypatch()

CHECKOUT = Path(__file__).parent.parent
DATA_DIR = Path(env.text("BETFRIKA_DATA_DIR", "~/.local/share/betfrika")).expanduser().resolve()
DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
SECRET_KEY = env.text("SECRET_KEY") or env.stored_secret(DATA_DIR / "secret_key")
# Objections are stored as hashes under this key. Unlike SECRET_KEY, it can never be changed.
HASH_KEY = env.text("HASH_KEY") or env.stored_secret(DATA_DIR / "hash_key")

# The policy: what /bot and the privacy policy state

CRAWLER_CONTACT_EMAIL = env.text("CRAWLER_CONTACT_EMAIL")
CRAWLER_PAUSE_SECONDS = env.number("CRAWLER_PAUSE_SECONDS", 3.0, 0, 600)
RETENTION_HTML_DAYS = env.number("RETENTION_HTML_DAYS", 14, 1, 3650)
RETENTION_DAYS = env.number("RETENTION_DAYS", 90, 1, 3650)
CONTROLLER_NAME = env.text("CONTROLLER_NAME")
CONTROLLER_ADDRESS = env.text("CONTROLLER_ADDRESS")
CONTROLLER_PHONE = env.text("CONTROLLER_PHONE")
PRIVACY_POLICY_URL = env.text("PRIVACY_POLICY_URL")
PRIVACY_CONTACT_EMAIL = env.text("PRIVACY_CONTACT_EMAIL")
HOSTING_PROVIDER = env.text("HOSTING_PROVIDER")
MAIL_PROVIDER = env.text("MAIL_PROVIDER")

# The crawler and outside services

CRAWLER_PROXY = env.text("CRAWLER_PROXY")
CRAWLER_CA_BUNDLE = env.text("CRAWLER_CA_BUNDLE")
CRAWLER_THREADS = env.number("CRAWLER_THREADS", 1000, 1)

SERPER_API_KEY = env.text("SERPER_API_KEY")
SERPER_BASE_URL = env.text("SERPER_BASE_URL", "https://google.serper.dev")
SERPER_DAILY_CAP = env.number("SERPER_DAILY_CAP", 500, 0)
PLACES_API_KEY = env.text("PLACES_API_KEY")
PLACES_BASE_URL = env.text("PLACES_BASE_URL", "https://places.googleapis.com")
PLACES_DAILY_CAP = env.number("PLACES_DAILY_CAP", 30, 0)
ANTHROPIC_API_KEY = env.text("ANTHROPIC_API_KEY")
ANTHROPIC_BASE_URL = env.text("ANTHROPIC_BASE_URL", "https://api.anthropic.com")
ANTHROPIC_MODEL = env.text("ANTHROPIC_MODEL", "claude-haiku-5-5")
ANTHROPIC_DAILY_CAP = env.number("ANTHROPIC_DAILY_CAP", 1000, 0)
OVERPASS_URL = env.text("OVERPASS_URL", "https://overpass-api.de/api/interpreter")

# Mail

EMAIL_URL = env.text("EMAIL_URL")
IMAP_URL = env.text("IMAP_URL")
EMAIL_FROM = env.text("EMAIL_FROM")
MAIL_CA_BUNDLE = env.text("MAIL_CA_BUNDLE")
DNS_RESOLVER = env.text("DNS_RESOLVER")
MICROSOFT_LOGIN_URL = env.text("MICROSOFT_LOGIN_URL", "https://login.microsoftonline.com")
GOOGLE_LOGIN_URL = env.text("GOOGLE_LOGIN_URL", "https://accounts.google.com/o/oauth2/auth")
GOOGLE_TOKEN_URL = env.text("GOOGLE_TOKEN_URL", "https://oauth2.googleapis.com/token")
MAILING_HOURLY_RATE = env.number("MAILING_HOURLY_RATE", 60, 1)

# The database and Celery

if env.text("DATABASE_URL"):
    DATABASES = {"default": env.parsed("DATABASE_URL", "", env.database, "like postgres://name:password@host/db")}
else:
    DATABASES = {"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "betfrika.sqlite3"}}
if "sqlite" in DATABASES["default"]["ENGINE"]:
    DATABASES["default"]["ENGINE"] = "betfrika.lib.pooled_sqlite"
    DATABASES["default"]["OPTIONS"] = {
        "transaction_mode": "IMMEDIATE",
        "timeout": 60,
        # secure_delete: what is erased must not linger in free pages.
        "init_command": (
            "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA secure_delete=ON; "
            "PRAGMA mmap_size=268435456; PRAGMA wal_autocheckpoint=8000"
        ),
    }
else:
    # The pool grows to one connection for each thread that is at work. A short patience shows an outage at once.
    pool = {"min_size": 1, "max_size": 40, "max_idle": 60, "timeout": 10, "reconnect_timeout": 5}
    DATABASES["default"].setdefault("OPTIONS", {})["pool"] = pool
    # PostgreSQL would spend seconds compiling our long queries, such as the one made before each mail.
    DATABASES["default"]["OPTIONS"].setdefault("options", "-c jit=off")
    DATABASES["default"].update(CONN_HEALTH_CHECKS=True, CONN_MAX_AGE=0)
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CELERY_BROKER_URL = env.text("CELERY_BROKER_URL") or "memory://localhost"
EMBEDDED = CELERY_BROKER_URL.startswith("memory:")
# Redis need not keep track of messages: a lost one costs time only, and kombu stumbles over them after a restart.
CELERY_BROKER_TRANSPORT_OPTIONS = {"polling_interval": 0.05} if EMBEDDED else {"ack_emulation": False}
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_TASK_IGNORE_RESULT = True
CELERY_TASK_ACKS_LATE = not EMBEDDED  # so that a full worker leaves messages to the others
CELERY_WORKER_PREFETCH_MULTIPLIER = 0 if EMBEDDED else 1
CELERY_WORKER_POOL = "threads"
CELERY_WORKER_CONCURRENCY = 12  # for mail, imports and the purge; visits have threads of their own
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_IMPORTS = ["betfrika.setup.tasks", "crawling.tasks", "organizations.tasks", "privacy.tasks"]
CELERY_BEAT_SCHEDULER = "betfrika.beat:Scheduler"
CELERY_BEAT_SCHEDULE = {
    task: {"task": task, "schedule": seconds, "options": {"expire_seconds": max(seconds, 10)}}
    for task, seconds in {
        "betfrika.setup.tasks.try_public_address": 20,
        "crawling.tasks.dispatch": 5,
        "crawling.directories.tasks.run_due": 30,
        "crawling.services.tasks.run_due": 10,
        "organizations.lists.tasks.run_imports": 30,
        "organizations.lists.tasks.find_duplicates": 300,
        "organizations.outreach.tasks.send_due": 10,
        "organizations.tasks.note_reach": 20,
        "organizations.tasks.read_mailbox": 60,
        "privacy.tasks.send_mail": 30,
        "privacy.tasks.erase_due": 10,
        "privacy.tasks.remind": 3600,
        "privacy.tasks.purge": 3600,
    }.items()
}

# The web

PUBLIC_URL = env.text("PUBLIC_URL").rstrip("/")
BEHIND_TLS_PROXY = env.switch("BEHIND_TLS_PROXY")
# The public address can change while we run, so `middleware.known_hosts` narrows the "*" down to it.
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]", "*"]
SILENCED_SYSTEM_CHECKS = ["security.W003"]  # it does not recognize our subclass of the CSRF middleware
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
    "betfrika.accounts",  # last, since it takes other apps' pages out of the admin
]
MIDDLEWARE = [
    "betfrika.middleware.known_hosts",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "betfrika.middleware.security_headers",
    "betfrika.middleware.no_nul",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "betfrika.middleware.language_links",
    "betfrika.middleware.Locale",
    "django.middleware.common.CommonMiddleware",
    "betfrika.middleware.Csrf",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django_otp.middleware.OTPMiddleware",
    "betfrika.accounts.two_factor.code_first",
    "betfrika.accounts.first_password.change_first",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "betfrika.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        # The installed package has this folder inside the app `betfrika`: see pyproject.toml.
        "DIRS": [CHECKOUT / "templates"] if (CHECKOUT / "manage.py").exists() else [],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.template.context_processors.i18n",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "privacy.views.controller",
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
LOGOUT_REDIRECT_URL = "admin:login"
PASSWORD_RESET_TIMEOUT = 3600
CSRF_FAILURE_VIEW = "betfrika.views.stale_form"
OTP_TOTP_ISSUER = "Betfrika"
# By the pair, so that neither a stranger nor a colleague in the same office can lock someone out.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = AXES_DISABLE_ACCESS_LOG = True
AXES_ENABLE_ADMIN = False
AXES_LOCKOUT_CALLABLE = "betfrika.accounts.views.locked_out"

STAFF_LANGUAGE = env.text("STAFF_LANGUAGE")
LANGUAGE_CODE = STAFF_LANGUAGE or "en"  # until the database can be asked
LANGUAGES = [("en", _("English")), ("fr", _("French")), ("de", _("German")), ("nl", _("Dutch"))]
LOCALE_PATHS = [Path(__file__).parent / "locale"]
FORMAT_MODULE_PATH = "betfrika.formats"
TIME_ZONE = env.time_zone("TIME_ZONE", "Europe/Brussels")

LOG_FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"
LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"class": "betfrika.logs.Formatter", "format": LOG_FORMAT}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {"django": {"handlers": [], "level": "ERROR"}, "axes": {"level": "ERROR"}},
}
