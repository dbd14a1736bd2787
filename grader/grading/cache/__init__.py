"""This package caches builds and runs, keyed on all their inputs. Verdicts are never cached."""
