from datetime import timedelta

from django.conf import settings
from django.db import models


class Job(models.Model):
    """A piece of background work that only one thread anywhere may do at a time."""

    name = models.CharField(max_length=100, primary_key=True)
    holder = models.UUIDField(null=True)
    held_until = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class Allowance(models.Model):
    """How often one client or mailbox has lately used a public form. It is known by a keyed hash only."""

    digest = models.CharField(max_length=32, primary_key=True)
    used = models.PositiveIntegerField(default=0)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.digest


class Setback(models.Model):
    """The one row that says that the clock was set back and has not caught up. betfrika/clock.py keeps it."""

    old_time = models.DateTimeField()  # the last that the clock showed before
    noticed_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.amount)

    @property
    def amount(self) -> timedelta:
        return self.old_time - self.noticed_at


class Setting(models.Model):
    """What an administrator has set in the browser. betfrika/lib/setting.py reads and writes it."""

    name = models.CharField(max_length=32, primary_key=True)
    value = models.TextField()

    def __str__(self) -> str:
        return self.name


class Secret(models.Model):
    """Likewise, but encrypted. A backup holds the name alone."""

    name = models.CharField(max_length=32, primary_key=True)
    sealed = models.TextField()

    def __str__(self) -> str:
        return self.name


class Challenge(models.Model):
    """What we are asking our public address at this moment. betfrika/lib/public_address.py keeps it."""

    question = models.CharField(max_length=32, primary_key=True)
    answer = models.CharField(max_length=32)

    def __str__(self) -> str:
        return self.question


class FirstPassword(models.Model):
    """Marks an account whose password somebody else has seen, until its owner has chosen one."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")

    def __str__(self) -> str:
        return str(self.pk)
