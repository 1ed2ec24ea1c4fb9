import pytest


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr("capreview.servers.server.FIRST_PAUSE", 0)
    monkeypatch.delenv("CAPREVIEW_API_KEY", raising=False)
