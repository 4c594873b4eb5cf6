from django import template

register = template.Library()


@register.simple_tag
def published_pages_are_outdated() -> bool:
    from betfrika.setup import checklist  # it needs the admin, and Unfold loads all tags while that is imported

    return bool(checklist.pages_trouble())
