# A sample that prints 0.
echo 0
