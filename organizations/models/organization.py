from collections.abc import Callable
from functools import cache
from typing import Any

from django.apps import apps
from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from betfrika.lib import sql
from betfrika.lib.hashing import digest
from organizations.countries import country_choices
from organizations.models.objection import Block, Objection
from organizations.values.keys import name_key, scope_of
from organizations.values.text import fold
from organizations.values.websites import MAX_URL_LENGTH, domain_of, normalize_website


class WebsiteStatus(models.TextChoices):
    READ = "read", _("read")
    DISALLOWED = "disallowed", _("closed to crawlers")
    REFUSED = "refused", _("refused us")
    UNREACHABLE = "unreachable", _("unreachable")


class Tag(models.Model):
    name = models.CharField(_("name"), max_length=60, unique=True)

    class Meta:
        ordering = ["name"]
        verbose_name = _("tag")
        verbose_name_plural = _("tags")

    def __str__(self) -> str:
        return self.name


def _listed(field: str, rows: models.QuerySet, column: str) -> Q:
    """Quick for many organizations: the database gathers the rows once."""
    return Q(**{f"{field}__in": rows.values(column)})


def _looked_up(field: str, rows: models.QuerySet, column: str) -> Q:
    """Quick for one organization, however many objections there are."""
    return Q(Exists(rows.filter(**{column: OuterRef(field)})))


def _objected(among: Callable[[str, models.QuerySet, str], Q]) -> Q:
    blocks = Block.objects.covering_organizations()
    mail_domains = Block.objects.in_force().filter(reach=Block.Reach.MAIL_DOMAIN)
    contacts = apps.get_model("organizations", "Contact").objects
    named, spared = (
        link.through.objects.filter(objection__lifted_at=None) for link in (Objection.organizations, Objection.spared)
    )
    users = contacts.filter(among("digest", blocks, "digest"))
    # Parishes share an office, and clubs a town hall. So a number that merely was an objector's does not
    # identify an organization that has another website; the door withholds that number alone.
    telling = ~Q(kind="phone") | among("digest", blocks.filter(reach=Block.Reach.NAMED), "digest")
    by_mail_domain = contacts.filter(among("domain_digest", blocks, "digest"))
    no_website = ~Q(scope__gt="")  # as an equality, SQLite would start from all such organizations
    return (
        among("pk", named, "organization")
        | among("scope_digest", blocks, "digest")
        | among("scope_digest", mail_domains, "digest")
        | among("name_digest", blocks, "digest")
        | among("pk", users.filter(telling), "organization")
        | (no_website & among("pk", users, "organization"))
        | (no_website & among("pk", by_mail_domain, "organization"))
        | (among("host_digest", blocks, "digest") & ~among("pk", spared, "organization"))
    )


def _closed(among: Callable[[str, models.QuerySet, str], Q]) -> Q:
    """A restriction holds for a website, under whichever name it is listed."""
    restricted = Organization.objects.filter(restricted_at__isnull=False)
    return (
        _objected(among)
        | among("pk", restricted, "pk")  # as a plain condition, SQLite would read every organization
        | among("pk", Organization.objects.filter(suspended_at__isnull=False), "pk")
        | among("scope_digest", restricted.exclude(scope=""), "scope_digest")
    )


class OrganizationQuerySet(models.QuerySet["Organization"]):
    def objected(self) -> "OrganizationQuerySet":
        return self.filter(_objected(_listed))

    def closed(self) -> "OrganizationQuerySet":
        return self.filter(_closed(_listed))

    def active(self) -> "OrganizationQuerySet":
        """Those that may be visited, looked up, exported and written to."""
        return self.filter(~_closed(_listed))


def is_active(organization_id: int) -> bool:
    """`active()` for one organization. The gate asks before every request, so the SQL is built only once."""
    query, parameters = _active_ids()
    return bool(sql.execute(f"SELECT 1 FROM ({query}) active WHERE id = %s", *parameters, organization_id))


@cache
def _active_ids() -> tuple[str, tuple[Any, ...]]:
    return Organization.objects.filter(~_closed(_looked_up)).values("id").query.sql_with_params()


class Organization(models.Model):
    class Kind(models.TextChoices):
        CHURCH = "church", _("church")
        ASSOCIATION = "association", _("association")
        REUSE_CENTER = "reuse_center", _("reuse center")
        BUSINESS = "business", _("business")

    class Stage(models.TextChoices):
        NEW = "new", _("new")
        CONTACTED = "contacted", _("contacted")
        IN_TALKS = "in_talks", _("in talks")
        PARTNER = "partner", _("partner")
        DECLINED = "declined", _("declined")

    name = models.CharField(_("name"), max_length=300)
    kind = models.CharField(_("kind"), max_length=20, choices=Kind, blank=True)
    city = models.CharField(_("town"), max_length=120, blank=True)
    country = models.CharField(_("country"), max_length=2, choices=country_choices, blank=True)
    website = models.CharField(_("website"), max_length=MAX_URL_LENGTH, blank=True)

    legal_form = models.CharField(_("legal form"), max_length=100, blank=True)
    description = models.TextField(_("description"), blank=True)
    description_by_model = models.BooleanField(default=False, editable=False)
    denomination = models.CharField(_("denomination"), max_length=100, blank=True, db_index=True)
    origin = models.CharField(_("origin of the community"), max_length=100, blank=True, db_index=True)
    languages = models.CharField(_("languages"), max_length=100, blank=True)  # "fr nl", the main one first
    no_advertising = models.TextField(_("notice against advertising"), blank=True)
    # Names of the fields that a person has set, which no visit, service or import may change.
    settled_fields = models.JSONField(default=list, editable=False)

    website_status = models.CharField(_("website status"), max_length=20, choices=WebsiteStatus, blank=True)
    website_reason = models.CharField(max_length=30, blank=True, editable=False)
    visited_at = models.DateTimeField(_("last visit"), null=True, editable=False)
    confirmed_at = models.DateTimeField(_("last read"), null=True, editable=False)
    next_visit_at = models.DateTimeField(_("next visit"), null=True, editable=False, db_index=True)
    failed_visits = models.PositiveSmallIntegerField(default=0, editable=False)

    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("owner")
    )
    stage = models.CharField(_("stage"), max_length=20, choices=Stage, default=Stage.NEW, db_index=True)
    offers = models.JSONField(_("interested in"), default=list, blank=True)
    follow_up_on = models.DateField(_("next follow-up"), null=True, blank=True, db_index=True)
    tags = models.ManyToManyField(Tag, blank=True, related_name="organizations", verbose_name=_("tags"))

    restricted_at = models.DateTimeField(_("restricted since"), null=True, editable=False)
    suspended_at = models.DateTimeField(null=True, editable=False)  # while the privacy officer decides a request
    created_at = models.DateTimeField(_("added"), default=timezone.now, editable=False, db_index=True)
    worked_at = models.DateTimeField(null=True, editable=False)  # when staff last did anything with it

    scope = models.CharField(max_length=MAX_URL_LENGTH, editable=False, db_index=True)
    domain = models.CharField(max_length=253, editable=False, db_index=True)
    scope_digest = models.CharField(max_length=32, editable=False, db_index=True)
    host_digest = models.CharField(max_length=32, editable=False, db_index=True)
    name_digest = models.CharField(max_length=32, editable=False, db_index=True)
    sort_name = models.CharField(max_length=300, editable=False, db_index=True)
    search_text = models.TextField(editable=False)

    objects = OrganizationQuerySet.as_manager()

    class Meta:
        verbose_name = _("organization")
        verbose_name_plural = _("organizations")
        permissions = [("export_organization", _("Can export organizations"))]
        indexes = [
            models.Index(fields=["country", "kind", "website_status"]),
            models.Index(fields=["kind"]),
            models.Index(fields=["website_status", "website_reason"]),
            models.Index(fields=["languages"]),
            models.Index(fields=["restricted_at"], condition=Q(restricted_at__isnull=False), name="restricted_ones"),
            models.Index(fields=["suspended_at"], condition=Q(suspended_at__isnull=False), name="suspended_ones"),
        ]

    def __str__(self) -> str:
        return self.name

    def save(self, *args: Any, **kwargs: Any) -> None:
        derived = self.derive()
        if kwargs.get("update_fields") is not None:
            kwargs["update_fields"] = {*kwargs["update_fields"], *derived}
        super().save(*args, **kwargs)

    def clean(self) -> None:
        if self.website:
            if not (url := normalize_website(self.website)):
                raise ValidationError({"website": _("This is not the address of a website, such as example.org.")})
            self.website = url

    def derive(self) -> list[str]:
        """Update the columns that follow from others, and name those that changed. Call it before a bulk write."""
        scope = scope_of(self.website, self.name, self.city) if self.website else ""
        values: dict[str, Any] = {
            "scope": scope,
            "domain": domain_of(self.website) if self.website else "",
            "scope_digest": digest("scope", scope),
            "host_digest": digest("scope", scope.partition("/")[0]),
            "name_digest": digest("name", name_key(self.name, self.city)),
            "sort_name": fold(self.name)[:300],
            "search_text": fold(f"{self.name} {self.city} {scope} {self.description}"),
        }
        if scope != self.scope:  # another site: what we knew of the last one says nothing about it
            values |= {"website_status": "", "website_reason": "", "failed_visits": 0}
            values["next_visit_at"] = timezone.now() if scope else None
        changed = [name for name, value in values.items() if getattr(self, name) != value]
        for name in changed:
            setattr(self, name, values[name])
        return changed

    def learn(self, **found: Any) -> list[str]:
        """Take on what a visit or a service found, except where a person has set the field. Names what changed."""
        changed = [name for name in found if name not in self.settled_fields and getattr(self, name) != found[name]]
        for name in changed:
            setattr(self, name, found[name])
        return changed

    def settle(self, *fields: str) -> None:
        self.settled_fields = sorted({*self.settled_fields, *fields})
