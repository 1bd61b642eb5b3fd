import pytest

from support.studio import browsing, exported
from support.web import CHROMIUM


@pytest.fixture(scope="module")
def browser():
    """For one module only, since no other test can run an event loop while Playwright's is there."""
    if CHROMIUM is None:
        pytest.skip("needs chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=CHROMIUM) as browser:
        yield browser


@pytest.fixture
def context(browser):
    with browsing(browser) as context:
        yield context


@pytest.fixture(scope="session")
def exported_page(tmp_path_factory):
    return exported(tmp_path_factory.mktemp("exported"))
