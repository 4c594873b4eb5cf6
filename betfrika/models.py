from django.db import models


class Job(models.Model):
    """A piece of background work that only one thread anywhere may do at a time."""

    name = models.CharField(max_length=100, primary_key=True)
    holder = models.UUIDField(null=True)
    held_until = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name
