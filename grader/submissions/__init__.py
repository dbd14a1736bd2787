"""This package turns what students hand in into clean copies with a language and entry point."""
