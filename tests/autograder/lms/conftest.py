import pytest

from tests.autograder.lms.downloads import Homework


@pytest.fixture
def homework(room):
    return Homework(room)
