import pytest


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    """No test touches the user's cache, or installs anything."""
    monkeypatch.setenv("PENTATHLON_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("PENTATHLON_NO_INSTALL", "1")
    return tmp_path / "cache"


@pytest.fixture
def program(tmp_path):
    """Write a shell script into `tmp_path/bin`, and return its path."""

    def write(name, body=""):
        path = tmp_path / "bin" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(f"#!/bin/sh\n{body}\n")
        path.chmod(0o755)
        return path

    return write
