"""These programs are copied beside a submission to make the call in its language."""
