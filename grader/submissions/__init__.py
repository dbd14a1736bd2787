"""From what students hand in to a clean copy with a known language and entry point."""
