from django import template

from privacy import coverage

register = template.Library()
register.simple_tag(coverage.against, name="objections_against")
