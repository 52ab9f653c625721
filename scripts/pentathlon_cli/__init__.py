"""The code behind the `pentathlon` command."""
