from django.db import models
from django.utils import timezone


class ReachCount(models.Model):
    """The one row that says how far `outreach.reach` has got in noting who can be reached, and how."""

    grounds = models.CharField(max_length=32)  # a hash of the rules, objections and imports that it went by
    counted_at = models.DateTimeField(default=timezone.now)  # when its last round began
    all_counted_at = models.DateTimeField()
    last_organization = models.BigIntegerField()  # the id of the newest that it has seen
    last_event = models.BigIntegerField()  # likewise

    class Meta:
        default_permissions = []

    def __str__(self) -> str:
        return self.all_counted_at.isoformat()
