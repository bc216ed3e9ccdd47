import time
from contextlib import contextmanager


@contextmanager
def held_back(page, pattern):
    """Requests to these addresses wait until the block ends."""
    held, released = [], False
    page.route(pattern, lambda route: route.continue_() if released else held.append(route))
    yield
    released = True
    for route in held:
        route.continue_()


def slowed(page):
    """Delay each request that acts by 250 ms. Return the list to which their methods and addresses are added."""
    sent = []

    def delay(route):
        url = route.request.url
        if not url.endswith(("/presence/", "/preview/", "/draft/", "/draft/discard/")) and "/static/" not in url:
            sent.append((route.request.method, url))
            time.sleep(0.25)
        route.continue_()

    page.unroute("**/*")
    page.route("**/*", delay)
    return sent
