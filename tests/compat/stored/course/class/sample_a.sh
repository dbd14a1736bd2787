# A sample that is right.
read n
echo "${n#-}"
