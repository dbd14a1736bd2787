"""A sample that is right."""

print("ok")
