from django import template

from betfrika.setup import checklist

register = template.Library()


@register.simple_tag
def published_pages_are_outdated() -> bool:
    return bool(checklist.pages_trouble())
