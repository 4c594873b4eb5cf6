import pytest
from django.contrib.auth.models import User

from organizations import records
from organizations.models import Event, Organization


@pytest.mark.parametrize("is_colleagues", [True, False])
def test_adding_an_organization_for_a_colleague_is_a_handover(admin_user, is_colleagues):
    owner = User.objects.create_user("awa", is_staff=True) if is_colleagues else admin_user
    records.add(Organization(name="Lesekiste", owner=owner), [], admin_user)
    assert Organization.objects.get().owner == owner
    assert Event.objects.filter(kind=Event.Kind.HANDOVER).exists() == is_colleagues
