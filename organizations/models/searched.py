from typing import Any

from django.db import models


class Searched(models.Model):
    """A row by which the search finds its organization. Change it with `save`, so that `search_text` follows."""

    search_text = models.TextField(default="", editable=False)

    class Meta:
        abstract = True

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.derive()
        if kwargs.get("update_fields") is not None:
            kwargs["update_fields"] = {*kwargs["update_fields"], "search_text"}
        super().save(*args, **kwargs)

    def derive(self) -> None:
        """Fill `search_text`. Call it before a bulk write."""
        raise NotImplementedError
