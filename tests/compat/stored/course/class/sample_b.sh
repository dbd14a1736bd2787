# A sample that keeps the sign.
read n
echo "$n"
