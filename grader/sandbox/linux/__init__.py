"""The runner for Linux, which confines programs. docs/isolation.md says how."""
